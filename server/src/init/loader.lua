-- Written by `devrites-lsp init`, and taken away by `devrites-lsp init --remove`.

-- A copy of the plugin that your own configuration loads comes first.
if vim.g.loaded_devrites or #vim.api.nvim_get_runtime_file('lua/devrites/init.lua', false) > 0 then
  return
end

local folder = vim.fn.stdpath('data') .. '/site/devrites'
vim.o.runtimepath = vim.o.runtimepath .. ',' .. vim.fn.escape(folder, ',')
vim.cmd('runtime plugin/devrites.lua')
if vim.fn.has('nvim-0.11.2') == 0 then
  return
end

-- So does a `cmd` of your own.
if vim.deep_equal(vim.lsp.config.devrites.cmd, { 'devrites-lsp' }) then
  vim.lsp.config('devrites', { cmd = { [==[LAUNCHER]==] } })
end
vim.lsp.enable('devrites')
