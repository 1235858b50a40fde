if vim.g.loaded_devrites then
  return
end
vim.g.loaded_devrites = true

if vim.fn.has('nvim-0.11.2') == 0 then
  vim.notify('DevRites: Neovim 0.11.2 or later is needed', vim.log.levels.WARN)
  return
end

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
end, { desc = 'List the DevRites agents and questions that need you, in every worktree' })

vim.api.nvim_create_user_command('DevritesChangeAnswer', function()
  require('devrites.picker').change_answer()
end, { desc = 'Pick an answer to a DevRites question, and give another' })

vim.api.nvim_create_user_command('DevritesReview', function()
  require('devrites.review').open()
end, { desc = 'Go through what the DevRites agents decided without you' })

for command, view in pairs({ DevritesPlan = 'plan', DevritesTrace = 'trace' }) do
  vim.api.nvim_create_user_command(command, function(call)
    require('devrites.plan').open(view, call.args)
  end, {
    nargs = '?',
    complete = function(start)
      return require('devrites.plan').complete(start)
    end,
    desc = ('Show the %s of a DevRites workspace'):format(view),
  })
end

local group = vim.api.nvim_create_augroup('devrites.start', {})

local function start()
  require('devrites.client').start()
end

vim.api.nvim_create_autocmd({ 'VimEnter', 'DirChanged' }, { group = group, callback = start })

-- A buffer may be of another project, the agent may make `.devrites` while Neovim runs, and the configuration may be
-- enabled late.
vim.api.nvim_create_autocmd({ 'FocusGained', 'BufEnter' }, {
  group = group,
  callback = function()
    require('devrites.client').start({ once = true })
  end,
})

-- Neovim shows no inlay hints unless it is told to.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  pattern = { '*/.devrites/*/tasks.md', '*/.devrites/*/spec.md' },
  callback = function(event)
    if vim.g.devrites_inlay_hints ~= false then
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    end
  end,
})

-- A plugin manager may load this file after start-up, and enables the configuration only afterwards.
if vim.v.vim_did_enter == 1 then
  vim.schedule(start)
end
