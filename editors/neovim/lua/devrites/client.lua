-- The language client: starting it with no buffer, and asking it things.

local display = require('devrites.display')
local root = require('devrites.root')

local M = {}

M.NAME = 'devrites'

---The projects for which a start has been tried.
---@type table<string, true>
local tried = {}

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

---Starts the client of the working directory's project, unless it runs or the configuration is not enabled.
---@param options? { once: boolean } With `once`, a server that has failed or that the user has stopped stays so.
---@return vim.lsp.Client?
function M.start(options)
  local project = vim.lsp.is_enabled(M.NAME) and root.of_working_directory()
  if not project or (options and options.once and tried[project]) then
    return nil
  end
  local is_first_try = not tried[project]
  tried[project] = true
  if M.is_installed() then
    local config = vim.deepcopy(vim.lsp.config[M.NAME])
    config.root_dir = project
    local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
    return id and vim.lsp.get_client_by_id(id)
  elseif is_first_try then
    display.interject('cannot find ' .. M.program(), ' (:checkhealth devrites)')
  end
end

---The running clients, one for each project.
---@return vim.lsp.Client[]
function M.all()
  return vim.lsp.get_clients({ name = M.NAME })
end

---The client of the current buffer, else of the nearest project around the working directory. Reads no file.
---@return vim.lsp.Client?
function M.current()
  local here = vim.fn.getcwd()
  ---@type vim.lsp.Client?
  local nearest
  for _, client in ipairs(M.all()) do
    if client.attached_buffers[vim.api.nvim_get_current_buf()] then
      return client
    end
    local project = client.root_dir
    if project and vim.fs.relpath(project, here) and (not nearest or #project > #nearest.root_dir) then
      nearest = client
    end
  end
  return nearest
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
---@param on_failure fun(cause: string)
function M.request(client, method, params, on_result, on_failure)
  ---@type lsp.Handler
  local function on_reply(err, result)
    if err then
      on_failure(err.message)
    else
      on_result(M.without_nulls(result))
    end
  end
  ---@diagnostic disable-next-line: param-type-mismatch (the type lists only standard methods)
  if client:is_stopped() or not client:request(method, params, on_reply) then
    on_failure('the server has stopped; see :checkhealth devrites')
  end
end

return M
