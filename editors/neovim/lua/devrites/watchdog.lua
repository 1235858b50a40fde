-- Noticing a server that hangs. Its last status would otherwise stay on show, as if no agent needed anything since.

local display = require('devrites.display')
local projects = require('devrites.projects')

local M = {}

local TICK_MS = 1000
---More than the 5 s for which a command may wait for the workspace's lock.
local MAX_TICKS = 8
local HEARTBEAT_MS = 10000

---The clients that are watched, each with whether it has been reported for not answering.
---@type table<vim.lsp.Client, boolean>
local is_silent = setmetatable({}, { __mode = 'k' })

---The ids of each client's requests that are still without a reply after `MAX_TICKS`.
---@type table<vim.lsp.Client, table<integer, true>>
local overdue = setmetatable({}, { __mode = 'k' })

---The servers of which the user's last news is that they have stopped or do not answer.
---@type table<vim.lsp.Client, true>
local reported = {}

---@param server vim.lsp.Client
---@return boolean
function M.is_silent(server)
  return is_silent[server] == true
end

---Whether the reply to this request comes so late that the user has gone on to other things.
---@param server vim.lsp.Client
---@param id integer?
---@return boolean
function M.is_overdue(server, id)
  return overdue[server] ~= nil and overdue[server][id] == true
end

---Notes that the user has been told of trouble with `server`, so that its end is told too.
---@param server vim.lsp.Client
function M.mark_reported(server)
  reported[server] = true
end

---@param server vim.lsp.Client
function M.warn(server)
  M.mark_reported(server)
  display.interject('the server does not answer', ' (:checkhealth devrites)')
end

---Takes back what was said of `server`, or of an earlier one for its project.
---@param server vim.lsp.Client
function M.heard_from(server)
  if is_silent[server] then
    is_silent[server] = false
    vim.cmd.redrawstatus({ bang = true })
  end
  local was_reported = false
  for other in pairs(reported) do
    if projects.are_related(other.root_dir, server.root_dir) and not server:is_stopped() then
      reported[other], was_reported = nil, true
    end
  end
  -- A message stays on Neovim's last line until another, or a prompt, takes its place.
  if was_reported and not display.is_covered() then
    display.inform('the server answers again')
  end
end

---Raises the alarm unless `is_answered` comes true in time. Ticks are counted instead of time, because a reply lies
---unread for as long as Neovim itself is busy or suspended.
---@param server vim.lsp.Client
---@param is_answered fun(): boolean
---@param on_overdue? fun()
local function expect_reply(server, is_answered, on_overdue)
  local ticks = 0
  local function tick()
    if server:is_stopped() or is_answered() then
      return
    end
    ticks = ticks + 1
    -- A warning that waited behind a prompt might no longer be true when it shows.
    if ticks < MAX_TICKS or display.is_covered() then
      vim.defer_fn(tick, TICK_MS)
      return
    end
    if on_overdue then
      on_overdue()
    end
    if not is_silent[server] then
      is_silent[server] = true
      vim.cmd.redrawstatus({ bang = true })
      M.warn(server)
    end
  end
  vim.defer_fn(tick, TICK_MS)
end

---While the user works in source files nothing is asked of the server, and a hang would only show as a missing notice.
---@param server vim.lsp.Client
local function keep_asking(server)
  vim.defer_fn(function()
    if server:is_stopped() then
      return
    elseif not server.initialized then
      keep_asking(server)
      return
    end
    -- No question has this id, so the reply costs nothing.
    local params = { uri = vim.uri_from_fname(server.root_dir or '/'), id = '' }
    ---@diagnostic disable-next-line: param-type-mismatch (the type lists only standard methods)
    server:request('devrites/question', params, function()
      keep_asking(server)
    end)
  end, HEARTBEAT_MS)
end

---Neovim's own requests count too, such as those for a hover or for code actions.
---@param event vim.api.keyset.create_autocmd.callback_args
local function on_request(event)
  local server, id = vim.lsp.get_client_by_id(event.data.client_id), event.data.request_id
  if not server or is_silent[server] == nil then
    return
  end
  if event.data.request.type == 'complete' then
    M.heard_from(server)
  elseif event.data.request.type == 'pending' then
    expect_reply(server, function()
      return server.requests[id] == nil
    end, function()
      overdue[server][id] = true
    end)
  end
end

---Watches `server` from now on, unless it is watched already.
---@param server vim.lsp.Client
function M.watch(server)
  if is_silent[server] ~= nil then
    return
  end
  is_silent[server], overdue[server] = false, {}
  local group = vim.api.nvim_create_augroup('devrites.watchdog', {})
  vim.api.nvim_create_autocmd('LspRequest', { group = group, callback = on_request })
  expect_reply(server, function()
    return server.initialized == true
  end)
  keep_asking(server)
end

return M
