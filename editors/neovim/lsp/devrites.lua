---@brief
---
--- A language server for the files under `.devrites/`. See `:help devrites`.

local buffers = require('devrites.buffers')
local commands = require('devrites.commands')
local root = require('devrites.root')
local status = require('devrites.status')

---@type vim.lsp.Config
return {
  cmd = { 'devrites-lsp' },
  filetypes = { 'markdown', 'devrites', 'toml' },
  root_dir = function(bufnr, on_dir)
    local project = root.of_file(vim.api.nvim_buf_get_name(bufnr))
    if project then
      on_dir(project)
    end
  end,
  init_options = { managesBuffers = true, statusDeltas = true },
  settings = { devrites = { gate = false } },
  commands = {
    [commands.RESOLVE] = commands.run,
    [commands.DROP] = commands.run,
    [commands.CLEAR_PAUSE] = commands.run,
  },
  handlers = {
    ['devrites/statusChanged'] = status.on_change,
    -- The server tells a buffer that is behind the disk so, whichever file it is.
    ['textDocument/publishDiagnostics'] = function(err, params, context)
      vim.lsp.handlers[context.method](err, params, context)
      buffers.reload_clean(params.uri)
    end,
  },
}
