-- What the plugin adds to the configuration in `lsp/devrites.lua`.

local answering = require('devrites.answering')
local buffers = require('devrites.buffers')
local client = require('devrites.client')
local commands = require('devrites.commands')
local notices = require('devrites.notices')
local plan = require('devrites.plan')
local status = require('devrites.status')
local watchdog = require('devrites.watchdog')

---The servers that have published diagnostics.
---@type table<vim.lsp.Client, true>
local publishers = {}

---When a server ends, Neovim removes its diagnostics only from the buffers that it was attached to. Those of other
---files would stay for good, beside the ones of the next server.
local function drop_orphaned_diagnostics()
  for server in pairs(publishers) do
    if server:is_stopped() then
      vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(server.id))
      publishers[server] = nil
    end
  end
end

---@param _ lsp.ResponseError?
---@param change devrites.StatusMessage
---@param context lsp.HandlerContext
local function on_status_changed(_, change, context)
  local sender = vim.lsp.get_client_by_id(context.client_id)
  if not sender then
    return
  end
  watchdog.watch(sender)
  watchdog.heard_from(sender)
  drop_orphaned_diagnostics()
  status.apply(sender, client.without_nulls(change))
  buffers.reload_clean()
  vim.cmd.redrawstatus({ bang = true })
  plan.follow_status(sender)
  notices.announce(change.inbox)
end

---@type vim.lsp.Config
return {
  init_options = { managesBuffers = true },
  reuse_client = client.reuse,
  commands = {
    [commands.RESOLVE] = answering.run,
    [commands.DROP] = answering.run,
    [commands.SUPERSEDE] = answering.run,
    [commands.RECORD_AGAIN] = answering.run,
    [commands.AGREE] = answering.run,
    [commands.CLEAR_PAUSE] = answering.run,
  },
  handlers = {
    ['devrites/statusChanged'] = on_status_changed,
    -- The server tells a buffer that is behind the disk so, whichever file it is.
    ['textDocument/publishDiagnostics'] = function(err, params, context)
      local sender = vim.lsp.get_client_by_id(context.client_id)
      if sender then
        publishers[sender] = true
      end
      vim.lsp.handlers[context.method](err, params, context)
      buffers.reload_clean(params.uri)
    end,
  },
}
