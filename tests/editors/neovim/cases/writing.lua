local expect = require('expect')
local project = require('project')
local user = require('user')

local LINES = { '# By lot', '', 'status: open', '- yearly 🌱' }
local RECORDED = 'answer: |\n    # By lot\n\n    status: open\n    - yearly 🌱\n'

local function open_buffer()
  user.from_picker(project.BLOCKING, 'Write several lines')
  user.sees_answer_buffer()
end

local function assert_nothing_recorded()
  user.is_told('INFO', 'nothing is recorded')
  user.settle()
  project.assert_files()
end

local function assert_lines_recorded()
  user.is_told('INFO', 'answered seed-swap')
  project.expect_resolve(project.BLOCKING, 'LINES')
  project.expect_replaced(project.QUESTIONS, 'answer: LINES\n', RECORDED)
  project.assert_files()
end

local function saved_drafts()
  return vim.fn.readdir(vim.fn.stdpath('state') .. '/devrites')
end

return {
  ['an answer of several lines is recorded when its buffer is saved and closed, and not before'] = function()
    open_buffer()
    local shown = vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true }))
    expect.contains(shown, 'Who gets a packet when its hold lapses?')
    expect.contains(shown, 'needs no waiting list')
    user.write_lines({ 'Not yet' }, 'write')
    vim.cmd('silent edit!')
    user.settle()
    project.assert_files()
    user.write_lines(LINES, 'wq')
    assert_lines_recorded()
    expect.equal({ vim.fn.bufname(), saved_drafts() }, { 'src/main.py', {} })
  end,

  ['Resolve question starts with the prompt, which leads to the buffer when left empty'] = function()
    user.open(project.QUESTIONS, project.BLOCKING)
    user.code_action('Resolve question')
    user.type('')
    user.write_lines(LINES, 'wq')
    assert_lines_recorded()
  end,

  ['a buffer that is quit unsaved or empty records nothing'] = function()
    open_buffer()
    user.write_lines(LINES, 'quit!')
    assert_nothing_recorded()
    open_buffer()
    user.write_lines({ '', ' ' }, 'wq')
    assert_nothing_recorded()
  end,

  ['what was saved before :q! is not recorded, and is there the next time, in another Neovim too'] = function()
    open_buffer()
    user.write_lines(LINES, 'write')
    user.write_lines({ 'Second thoughts' }, 'quit!')
    assert_nothing_recorded()
    package.loaded['devrites.drafts'] = nil
    local argument = { uri = vim.uri_from_fname(vim.fs.abspath(project.STATE)), id = project.BLOCKING }
    expect.equal(require('devrites.drafts').get('devrites.resolveQuestion', argument).text, table.concat(LINES, '\n'))
    open_buffer()
    vim.cmd('silent xit')
    assert_lines_recorded()
  end,

  ['refused lines come back in the prompt, and stay lines'] = function()
    open_buffer()
    project.replace(project.QUESTIONS, 'Who gets a packet', 'Who loses a packet')
    user.write_lines(LINES, 'wq')
    user.is_told('ERROR', 'Your text is kept: # By lot')
    user.from_picker(project.BLOCKING, 'Type an answer')
    local shown = table.concat(LINES, '⏎')
    expect.equal(user.type(shown).default, shown)
    assert_lines_recorded()
  end,

  ['asking again goes back to the buffer that is open'] = function()
    open_buffer()
    vim.api.nvim_buf_set_lines(0, 0, -1, true, LINES)
    vim.cmd.wincmd('p')
    open_buffer()
    vim.cmd('silent wq')
    assert_lines_recorded()
  end,

  ["lines pasted into a plugin's prompt are all recorded, and a paste elsewhere is left alone"] = function()
    local paste = vim.paste
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.sees_prompt()
    vim.cmd.enew()
    vim.paste({ 'one', 'two' }, -1)
    expect.equal(user.text_of(0), 'one\ntwo\n')
    local float = { relative = 'editor', row = 1, col = 1, width = 60, height = 1 }
    vim.api.nvim_open_win(vim.api.nvim_create_buf(false, true), true, float)
    vim.paste(LINES, -1)
    user.type(vim.fn.getline(1))
    assert_lines_recorded()
    assert(vim.paste == paste, 'vim.paste is not restored')
  end,
}
