-- What each server last said of its workspaces.

local client = require('devrites.client')
local root = require('devrites.root')

local M = {}

---@type table<vim.lsp.Client, devrites.Status>
local latest = setmetatable({}, { __mode = 'k' })

---@param server vim.lsp.Client
---@return devrites.Status
function M.of(server)
  return latest[server] or { workspaces = {}, unreadable_roots = {} }
end

---Adds to each workspace what the server does not say.
---@param workspaces devrites.Workspace[]
local function complete(workspaces)
  ---@type table<string, string>
  local by_root = {}
  for _, workspace in ipairs(workspaces) do
    by_root[workspace.root] = by_root[workspace.root] or root.project_of(workspace.uri)
    workspace.project = by_root[workspace.root]
  end
end

---Has the server read the disk again. Its reply is always the whole status.
---@param server vim.lsp.Client
---@param params { uri?: string }
---@param on_result fun(status: devrites.Status)
---@param on_failure fun(cause: string)
function M.request(server, params, on_result, on_failure)
  client.request(server, 'devrites/status', params, function(current)
    complete(current.workspaces)
    latest[server] = current
    on_result(current)
  end, on_failure)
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

---All the workspaces, from those before a change that may list only what differs.
---@param before devrites.Workspace[]
---@param change devrites.StatusChange
---@return devrites.Workspace[]
local function workspaces_after(before, change)
  if not change.partial then
    return change.workspaces
  end
  ---@type table<string, devrites.Workspace>
  local by_uri = {}
  for _, workspace in ipairs(before) do
    by_uri[workspace.uri] = workspace
  end
  for _, uri in ipairs(change.removed) do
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
  return workspaces
end

---Takes in a `devrites/statusChanged`.
---@param server vim.lsp.Client
---@param change devrites.StatusChange
function M.apply(server, change)
  complete(change.workspaces)
  latest[server] = {
    workspaces = workspaces_after(M.of(server).workspaces, change),
    unreadable_roots = change.unreadable_roots,
  }
end

---The fewest last parts of the path `project` that no other of `projects` ends in.
---@param project string
---@param projects string[]
---@return string
local function shortest_name(project, projects)
  local parts = vim.split(project, '/', { plain = true })
  for first = #parts, 2, -1 do
    local name = table.concat(parts, '/', first)
    local is_shared = vim.iter(projects):any(function(other)
      return other ~= project and vim.endswith(other, '/' .. name)
    end)
    if not is_shared then
      return name
    end
  end
  return project
end

---For each project, what goes before a slug to say which worktree is meant. Nothing, if there is only the current one.
---@param status devrites.Status
---@return table<string, string>
function M.prefixes(status)
  local prefixes = {}
  for _, workspace in ipairs(status.workspaces) do
    prefixes[workspace.project] = ''
  end
  local projects = vim.tbl_keys(prefixes)
  if #projects > 1 or projects[1] ~= client.current_project() then
    for _, project in ipairs(projects) do
      prefixes[project] = shortest_name(project, projects) .. '/'
    end
  end
  return prefixes
end

---What to call the workspace that is or holds `uri`.
---@param status devrites.Status
---@param uri string
---@return string
function M.name_of(status, uri)
  return (M.prefixes(status)[root.project_of(uri)] or '') .. vim.fs.basename(root.workspace_of(uri))
end

return M
