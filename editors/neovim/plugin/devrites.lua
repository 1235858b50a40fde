if vim.g.loaded_devrites then
  return
end
vim.g.loaded_devrites = true

-- A buffer with no filetype never gets a language server.
vim.filetype.add({
  pattern = {
    ['.*/%.devrites/ACTIVE'] = 'devrites',
    ['.*/%.devrites/AFK'] = 'devrites',
    ['.*/%.devrites/.*%.batch'] = 'devrites',
  },
})

vim.api.nvim_create_user_command('DevritesQuestions', function()
  require('devrites.picker').open()
end, { desc = 'Pick an open DevRites question, then answer or drop it' })

local group = vim.api.nvim_create_augroup('devrites.start', {})

local function start()
  require('devrites.client').start()
end

vim.api.nvim_create_autocmd({ 'VimEnter', 'DirChanged' }, { group = group, callback = start })

-- The agent may make `.devrites` while Neovim runs, and the configuration may be enabled late.
vim.api.nvim_create_autocmd({ 'FocusGained', 'BufEnter' }, {
  group = group,
  callback = function()
    require('devrites.client').start({ once = true })
  end,
})

-- A plugin manager may load this file after start-up, and enables the configuration only afterwards.
if vim.v.vim_did_enter == 1 then
  vim.schedule(start)
end
