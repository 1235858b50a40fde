-- The set-up that the plugin's README gives for Neovim with no plugin manager.

local suite = vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2))
vim.opt.runtimepath:append(vim.fs.normalize(suite .. '/../../../editors/neovim'))
vim.lsp.enable('devrites')
vim.o.statusline = "%t %m%=%{%v:lua.require'devrites'.statusline()%}"
