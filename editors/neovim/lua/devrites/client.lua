-- The language client: starting it with no buffer, and asking it things.

local display = require('devrites.display')
local root = require('devrites.root')

local M = {}

M.NAME = 'devrites'

---The families of projects for which a start has been tried.
---@type table<string, true>
local tried = {}

---What the disk said since the last `M.start`, so that the statusline need not ask it on every redraw.
---@type table<string, string|false>, table<string, string>
local project_by_path, family_by_project = {}, {}

---A client keeps its family, even when the worktree in which it was started is removed.
---@type table<vim.lsp.Client, string>
local family_by_client = setmetatable({}, { __mode = 'k' })

---@return boolean
local function covers_worktrees()
  return vim.tbl_get(vim.lsp.config[M.NAME], 'init_options', 'worktrees') == true
end

---What the projects of one server have in common.
---@param project string
---@return string
local function family_of(project)
  family_by_project[project] = family_by_project[project] or covers_worktrees() and root.family_of(project) or project
  return family_by_project[project]
end

---@param client vim.lsp.Client
---@param project string?
---@return boolean
function M.serves(client, project)
  if not project or not client.root_dir then
    return false
  end
  family_by_client[client] = family_by_client[client] or family_of(client.root_dir)
  return family_by_client[client] == family_of(project)
end

---@param file string
---@return string?
local function project_of(file)
  if project_by_path[file] == nil then
    project_by_path[file] = root.of_file(file) or root.of_folder(vim.fs.dirname(file), covers_worktrees()) or false
  end
  return project_by_path[file] or nil
end

---@return string?
local function project_of_working_directory()
  local here = vim.fn.getcwd()
  return here ~= '' and project_of(vim.fs.joinpath(here, 'file')) or nil
end

---The project of the current buffer's file, else of the working directory.
---@return string?
function M.current_project()
  local name = vim.api.nvim_buf_get_name(0)
  local is_file = vim.bo.buftype == '' and name ~= '' and not root.is_url(name)
  return is_file and project_of(name) or project_of_working_directory()
end

---The server's program, unless the configuration starts it through a function.
---@return string?
function M.program()
  local cmd = vim.lsp.config[M.NAME].cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---@return boolean
function M.is_installed()
  local program = M.program()
  return not program or vim.fn.executable(program) == 1
end

---@param project string?
---@param once boolean?
---@return vim.lsp.Client?
local function start_for(project, once)
  if not project or (once and tried[family_of(project)]) then
    return nil
  end
  local is_first_try = not tried[family_of(project)]
  tried[family_of(project)] = true
  if M.is_installed() then
    local config = vim.deepcopy(vim.lsp.config[M.NAME])
    config.root_dir = project
    local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
    return id and vim.lsp.get_client_by_id(id)
  elseif is_first_try then
    display.interject('cannot find ' .. M.program(), ' (:checkhealth devrites)')
  end
end

---Starts the clients of the working directory and the current buffer, unless they run or are not enabled.
---@param options? { once: boolean } With `once`, a server that has failed or that the user has stopped stays so.
---@return vim.lsp.Client? client That of the current project.
function M.start(options)
  project_by_path, family_by_project = {}, {}
  if not vim.lsp.is_enabled(M.NAME) then
    return nil
  end
  local once = options and options.once
  start_for(project_of_working_directory(), once)
  return start_for(M.current_project(), once)
end

---The running clients, one for each project with all its worktrees.
---@return vim.lsp.Client[]
function M.all()
  return vim.lsp.get_clients({ name = M.NAME })
end

---The client of the current buffer, else of the current project.
---@return vim.lsp.Client?
function M.current()
  local attached = vim.lsp.get_clients({ name = M.NAME, bufnr = 0 })[1]
  return attached or vim.iter(M.all()):find(function(client)
    return M.serves(client, M.current_project())
  end)
end

---Removes the JSON nulls from `message`, so that null and absent are both nil.
---@generic T
---@param message T
---@return T
function M.without_nulls(message)
  for key, value in pairs(type(message) == 'table' and message or {}) do
    if value == vim.NIL then
      message[key] = nil
    else
      M.without_nulls(value)
    end
  end
  return message
end

---Sends a request, after any pending buffer changes, and calls one of the two functions.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any)
---@param on_failure fun(cause: string, data: devrites.Refusal)
function M.request(client, method, params, on_result, on_failure)
  ---@type lsp.Handler
  local function on_reply(err, result)
    if err then
      local data = type(err.data) == 'table' and M.without_nulls(err.data) or {}
      on_failure(err.message, data --[[@as devrites.Refusal]])
    else
      on_result(result ~= vim.NIL and M.without_nulls(result) or nil)
    end
  end
  ---@diagnostic disable-next-line: param-type-mismatch (the type lists only standard methods)
  if client:is_stopped() or not client:request(method, params, on_reply) then
    on_failure('the server has stopped; see :checkhealth devrites', {})
  end
end

return M
