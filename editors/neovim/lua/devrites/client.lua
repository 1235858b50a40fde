-- The language client: starting it with no buffer, and asking it things.

local display = require('devrites.display')
local projects = require('devrites.projects')
local root = require('devrites.root')
local watchdog = require('devrites.watchdog')

local M = {}

M.NAME = 'devrites'

---The projects for which a start has been tried.
---@type table<string, true>
local tried = {}

---@param client vim.lsp.Client
---@param project string?
---@return boolean
function M.serves(client, project)
  return projects.are_related(client.root_dir, project)
end

---Whether `running` is the server for the project of `config`. One for each worktree would announce every pause once
---for each.
---@param running vim.lsp.Client
---@param config vim.lsp.ClientConfig
---@return boolean
function M.reuse(running, config)
  if running.name ~= config.name or running:is_stopped() or not running.root_dir or not config.root_dir then
    return false
  end
  -- Neovim wants the answer now. Each project's family is asked for only once.
  if running.root_dir ~= config.root_dir then
    projects.find_now(running.root_dir)
    projects.find_now(config.root_dir)
  end
  return M.serves(running, config.root_dir)
end

---The folders whose projects count: that of the current buffer's file, and then the working directory.
---@return string[]
local function current_folders()
  local folders = {}
  local name, here = vim.api.nvim_buf_get_name(0), vim.fn.getcwd()
  if vim.bo.buftype == '' and name ~= '' and not root.is_url(name) then
    table.insert(folders, name:match('^(.+)[/\\]%.devrites[/\\]') or vim.fs.dirname(name))
  end
  if here ~= '' then
    table.insert(folders, here)
  end
  return folders
end

---The project of the current buffer's file, else of the working directory.
---@return string?
function M.current_project()
  for _, folder in ipairs(current_folders()) do
    if projects.of(folder) then
      return projects.of(folder)
    end
  end
end

---The same, after a new look that is waited for.
---@return string?
function M.find_current_project()
  for _, folder in ipairs(current_folders()) do
    local project = projects.find_now(folder)
    if project then
      return project
    end
  end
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

---@param project string
---@return boolean
local function was_tried(project)
  for other in pairs(tried) do
    if projects.are_related(other, project) then
      return true
    end
  end
  return false
end

---Starts the client of `project`, unless it runs.
---@param project string
---@return vim.lsp.Client?
function M.start_for(project)
  local is_first_try = not was_tried(project)
  tried[project] = true
  if not M.is_installed() then
    if is_first_try then
      display.interject('cannot find ' .. M.program(), ' (:checkhealth devrites)')
    end
    return nil
  end
  local config = vim.deepcopy(vim.lsp.config[M.NAME])
  config.root_dir = project
  local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  local client = id and vim.lsp.get_client_by_id(id)
  if client then
    watchdog.watch(client)
  end
  return client
end

---Starts the clients of the working directory and the current buffer, unless they run or are not enabled.
---@param options? { once: boolean } With `once`, a server that has failed or that the user has stopped stays so.
function M.start(options)
  if not vim.lsp.is_enabled(M.NAME) then
    return
  end
  local once = options and options.once
  local folders, is_late = current_folders(), false
  -- The working directory goes first, so that a server for both is started there.
  for index = #folders, 1, -1 do
    projects.find(folders[index], function(project)
      if project and vim.lsp.is_enabled(M.NAME) and not (once and was_tried(project)) then
        M.start_for(project)
      end
      -- The statusline may have been drawn while the program was asked.
      if project and is_late then
        vim.cmd.redrawstatus({ bang = true })
      end
    end)
  end
  is_late = true
end

---The clients that run or are starting, one for each project with all its worktrees. Neovim also lists one that was
---told to stop, for as long as it takes: for ever, if it hangs.
---@return vim.lsp.Client[]
function M.all()
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = M.NAME, _uninitialized = true }))
end

---The client of the current buffer, else of the current project.
---@return vim.lsp.Client?
function M.current()
  local clients = M.all()
  for _, client in ipairs(clients) do
    if client.attached_buffers[vim.api.nvim_get_current_buf()] then
      return client
    end
  end
  for _, client in ipairs(clients) do
    if M.serves(client, M.current_project()) then
      return client
    end
  end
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
  local is_sent, request_id
  ---@type lsp.Handler
  local function on_reply(err, result)
    -- A list or a prompt that opened now would take the keys of whatever the user has gone on to.
    if method ~= 'workspace/executeCommand' and watchdog.is_overdue(client, request_id) then
      return
    elseif err then
      local data = type(err.data) == 'table' and M.without_nulls(err.data) or {}
      on_failure(err.message, data --[[@as devrites.Refusal]])
    else
      on_result(result ~= vim.NIL and M.without_nulls(result) or nil)
    end
  end
  if not client:is_stopped() then
    ---@diagnostic disable-next-line: param-type-mismatch (the type lists only standard methods)
    is_sent, request_id = client:request(method, params, on_reply)
  end
  if not is_sent then
    watchdog.mark_reported(client)
    on_failure('the server has stopped; see :checkhealth devrites', {})
  elseif watchdog.is_silent(client) then
    watchdog.warn(client)
  end
end

return M
