-- What each server last said of its workspaces and its inbox.

local client = require('devrites.client')
local root = require('devrites.root')

local M = {}

---@class devrites.Status
---@field workspaces table<string, devrites.Workspace> By URI.
---@field items devrites.Item[] The inbox, in its order.
---@field unreviewed? integer How many decisions are left to review.

---@type table<vim.lsp.Client, devrites.Status>
local latest = setmetatable({}, { __mode = 'k' })

---@param server vim.lsp.Client
---@return devrites.Status
function M.of(server)
  return latest[server] or { workspaces = {}, items = {} }
end

---Takes in a whole status, or a `devrites/statusChanged` that has only what differs.
---@param server vim.lsp.Client
---@param message devrites.StatusMessage
function M.apply(server, message)
  local before = message.partial and M.of(server) or { workspaces = {}, items = {} }
  local workspaces, is_replaced = before.workspaces, {}
  for _, uri in ipairs(message.removed or {}) do
    workspaces[uri], is_replaced[uri] = nil, true
  end
  for _, workspace in ipairs(message.workspaces) do
    workspaces[workspace.uri], is_replaced[workspace.uri] = workspace, true
    -- Neovim spells every path with forward slashes.
    workspace.project = vim.fs.normalize(workspace.project, { expand_env = false })
  end
  local items = vim.list_slice(message.inbox.items)
  for _, item in ipairs(before.items) do
    if not is_replaced[item.uri] then
      table.insert(items, item)
    end
  end
  table.sort(items, function(a, b)
    return a.order < b.order
  end)
  latest[server] = { workspaces = workspaces, items = items, unreviewed = message.inbox.unreviewed }
end

---Has the server read the disk again.
---@param server vim.lsp.Client
---@param on_result fun(status: devrites.Status)
---@param on_failure fun(cause: string)
function M.request(server, on_result, on_failure)
  client.request(server, 'devrites/status', vim.empty_dict(), function(message)
    M.apply(server, message)
    on_result(M.of(server))
  end, on_failure)
end

---The workspaces whose work is under way, in the server's order.
---@param status devrites.Status
---@return devrites.Workspace[]
function M.running(status)
  local running = {}
  for _, workspace in pairs(status.workspaces) do
    if workspace.running then
      table.insert(running, workspace)
    end
  end
  table.sort(running, function(a, b)
    return a.order < b.order
  end)
  return running
end

---The open question that `item` is about, with its place.
---@param status devrites.Status
---@param item devrites.Item
---@return devrites.OpenQuestion?
function M.open_question(status, item)
  local workspace = status.workspaces[item.uri]
  if not workspace or not item.question then
    return nil
  end
  for _, question in ipairs(workspace.open_questions) do
    if question.id == item.question.id then
      return question
    end
  end
end

---What the server calls the workspace that is or holds `uri`.
---@param status devrites.Status
---@param uri string
---@return string
function M.name_of(status, uri)
  if status.workspaces[uri] then
    return status.workspaces[uri].name
  end
  -- The URI of a code action is that of a buffer, which may have been reached through a link.
  local project, slug = root.project_of(uri), vim.fs.basename(root.workspace_of(uri))
  for _, workspace in pairs(status.workspaces) do
    if workspace.project == project and workspace.slug == slug then
      return workspace.name
    end
  end
  return slug
end

return M
