-- What each server last said of its workspaces, and the notice of a new pause.

local buffers = require('devrites.buffers')
local client = require('devrites.client')
local display = require('devrites.display')
local root = require('devrites.root')

local M = {}

---@type table<vim.lsp.Client, devrites.Status>
local latest = setmetatable({}, { __mode = 'k' })

---@param of vim.lsp.Client
---@return devrites.Workspace[]
function M.workspaces(of)
  return latest[of] and latest[of].workspaces or {}
end

---Has the server read the disk again. Its reply is always the whole status.
---@param server vim.lsp.Client
---@param params { uri?: string }
---@param on_result fun(status: devrites.Status)
---@param on_failure fun(cause: string)
function M.request(server, params, on_result, on_failure)
  client.request(server, 'devrites/status', params, function(current)
    latest[server] = current
    on_result(current)
  end, on_failure)
end

---@param workspace devrites.Workspace
---@return boolean
function M.is_waiting(workspace)
  return #workspace.paused_on > 0
end

---The open question `id` of the workspace that is or holds `uri`.
---@param status devrites.Status
---@param uri string
---@param id string
---@return devrites.Question?
function M.question(status, uri, id)
  local folder = root.workspace_of(uri)
  for _, workspace in ipairs(status.workspaces) do
    for _, question in ipairs(workspace.open_questions) do
      if question.id == id and root.workspace_of(workspace.uri) == folder then
        return question
      end
    end
  end
end

---The whole status, from the workspaces before a change that may list only what differs.
---@param before devrites.Workspace[]
---@param change devrites.StatusChange
---@return devrites.Status
local function apply_change(before, change)
  if not change.partial then
    return { workspaces = change.workspaces }
  end
  ---@type table<string, devrites.Workspace>
  local by_uri = {}
  for _, workspace in ipairs(before) do
    by_uri[workspace.uri] = workspace
  end
  for _, uri in ipairs(change.removed or {}) do
    by_uri[uri] = nil
  end
  for _, workspace in ipairs(change.workspaces) do
    by_uri[workspace.uri] = workspace
  end
  local workspaces = vim.tbl_values(by_uri)
  table.sort(workspaces, function(a, b)
    if a.active ~= b.active then
      return a.active
    end
    return a.uri < b.uri
  end)
  return { workspaces = workspaces }
end

---@param current devrites.Status
---@param pauses devrites.Pause[]
local function announce_pauses(current, pauses)
  local first = pauses[1]
  if not first then
    return
  end
  local question = M.question(current, first.uri, first.id)
  local text = ('%s waits on %s'):format(vim.fs.basename(root.workspace_of(first.uri)), first.id)
  local more = #pauses > 1 and (' and %d more'):format(#pauses - 1) or ''
  display.interject(
    text .. (question and question.question and ': ' .. question.question or ''),
    more .. ' (:DevritesQuestions)'
  )
end

---Handles `devrites/statusChanged`.
---@param _ lsp.ResponseError?
---@param change devrites.StatusChange
---@param context lsp.HandlerContext
function M.on_change(_, change, context)
  local sender = vim.lsp.get_client_by_id(context.client_id)
  if not sender then
    return
  end
  latest[sender] = apply_change(M.workspaces(sender), client.without_nulls(change))
  buffers.reload_clean()
  vim.cmd.redrawstatus({ bang = true })
  announce_pauses(latest[sender], change.new_pauses)
end

return M
