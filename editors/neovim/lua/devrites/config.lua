-- What the plugin adds to the configuration in `lsp/devrites.lua`.

local answering = require('devrites.answering')
local buffers = require('devrites.buffers')
local client = require('devrites.client')
local commands = require('devrites.commands')
local notices = require('devrites.notices')
local status = require('devrites.status')

---@param _ lsp.ResponseError?
---@param change devrites.StatusChange
---@param context lsp.HandlerContext
local function on_status_changed(_, change, context)
  local sender = vim.lsp.get_client_by_id(context.client_id)
  if not sender then
    return
  end
  status.apply(sender, client.without_nulls(change))
  buffers.reload_clean()
  vim.cmd.redrawstatus({ bang = true })
  notices.announce(status.of(sender), change)
end

---@type vim.lsp.Config
return {
  init_options = { managesBuffers = true, statusDeltas = true, announcesStates = true },
  -- A server for each worktree would announce every pause once for each.
  reuse_client = function(running, config)
    return running.name == config.name and not running:is_stopped() and client.serves(running, config.root_dir)
  end,
  commands = {
    [commands.RESOLVE] = answering.run,
    [commands.DROP] = answering.run,
    [commands.SUPERSEDE] = answering.run,
    [commands.RECORD_AGAIN] = answering.run,
    [commands.CLEAR_PAUSE] = answering.run,
  },
  handlers = {
    ['devrites/statusChanged'] = on_status_changed,
    -- The server tells a buffer that is behind the disk so, whichever file it is.
    ['textDocument/publishDiagnostics'] = function(err, params, context)
      vim.lsp.handlers[context.method](err, params, context)
      buffers.reload_clean(params.uri)
    end,
  },
}
