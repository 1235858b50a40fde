local expect = require('expect')
local project = require('project')
local user = require('user')

local LINES = { '# By lot', '', 'status: open', '- yearly 🌱' }
local TEXT = table.concat(LINES, '\n')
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

local function assert_only_a_draft(text)
  assert_nothing_recorded()
  expect.equal(#user.drafts_of(project.BLOCKING), 1)
  user.continue_draft(project.BLOCKING, text)
end

local function type_lines(lines)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
end

local function auto_save_on(events)
  vim.api.nvim_create_autocmd(events, { buffer = 0, nested = true, command = 'silent write' })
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
  ['an answer of several lines is recorded by :wq, and not before'] = function()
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

  ['ZZ, :x and :DevritesRecord record too'] = function()
    project.ask('Anything else?')
    local ways = { [project.BLOCKING] = 'ZZ', [project.ADVISORY] = ':x<CR>', [project.NEW] = '<Cmd>DevritesRecord<CR>' }
    for id, keys in vim.spairs(ways) do
      user.from_picker(id .. ')', 'Write several lines')
      user.sees_answer_buffer()
      type_lines({ 'By lot' })
      user.press(keys)
      user.is_told('INFO', 'answered seed-swap')
      project.expect_resolve(id, 'By lot')
      project.assert_files()
    end
    expect.equal(saved_drafts(), {})
  end,

  ['saving half-way, typing on and :q! leaves the whole text as a draft'] = function()
    open_buffer()
    user.write_lines({ LINES[1] }, 'write')
    user.write_lines(LINES, 'quit!')
    assert_only_a_draft(TEXT)
    user.enter('xit')
    assert_lines_recorded()
    expect.equal(saved_drafts(), {})
  end,

  ['a saved text and the one that replaced it before :q! are both kept'] = function()
    open_buffer()
    user.write_lines(LINES, 'write')
    user.write_lines({ 'Second thoughts' }, 'quit!')
    assert_nothing_recorded()
    expect.equal(user.drafts_of(project.BLOCKING)[1], 'Continue my draft: Second thoughts')
    user.continue_draft(project.BLOCKING, TEXT)
    user.enter('xit')
    assert_lines_recorded()
  end,

  ["a plugin's :write and then closing the buffer leaves a draft"] = function()
    open_buffer()
    type_lines(LINES)
    vim.cmd('silent write')
    vim.cmd.quit()
    assert_only_a_draft(TEXT)
  end,

  ['an automatic save on the way out records nothing, however the buffer is closed'] = function()
    for _, keys in ipairs({ ':q<CR>', ':q!<CR>', 'ZQ', '<C-w>q', ':bdelete!<CR>', ':wq<Esc>:q<CR>' }) do
      open_buffer()
      auto_save_on({ 'QuitPre', 'BufLeave' })
      type_lines(LINES)
      user.press(keys)
      assert_nothing_recorded()
    end
    vim.o.autowriteall = true
    open_buffer()
    user.write_lines(LINES, 'quit')
    assert_only_a_draft(TEXT)
  end,

  [':wq in one of two windows does not make closing the other record'] = function()
    open_buffer()
    vim.cmd.split()
    user.write_lines(LINES, 'wq')
    user.enter('quit')
    assert_only_a_draft(TEXT)
  end,

  ['a formatter that runs on :wq finds only my text, all of which is recorded'] = function()
    open_buffer()
    local formatted
    vim.api.nvim_create_autocmd('BufWritePre', {
      buffer = 0,
      callback = function()
        formatted = user.text_of(0)
        -- As a formatter waits for its program.
        vim.system({ 'true' }):wait()
        type_lines(LINES)
      end,
    })
    vim.fn.append('$', { '# ------------------------ >8 ------------------------', 'Below.' })
    user.enter('wq')
    expect.equal(formatted, '\n# ------------------------ >8 ------------------------\nBelow.\n')
    assert_lines_recorded()
  end,

  ['text below a line of scissors is recorded'] = function()
    open_buffer()
    user.write_lines({ 'Above.', '--- >8 ---', 'Below.' }, 'wq')
    user.is_told('INFO', 'answered seed-swap')
    expect.contains(project.read(project.QUESTIONS), 'answer: |\n    Above.\n    --- >8 ---\n    Below.\nanswered_by')
  end,

  ['refused lines come back as a draft, and stay lines'] = function()
    local sound, drifted = '| question_id | ' .. project.BLOCKING, '| question_id | none'
    open_buffer()
    project.replace(project.STATE, sound, drifted)
    user.write_lines(LINES, 'wq')
    user.is_told('ERROR', 'Your text is kept: # By lot')
    project.replace(project.STATE, drifted, sound)
    user.continue_draft(project.BLOCKING, TEXT)
    user.enter('wq')
    assert_lines_recorded()
  end,

  ['lines that are typed into the file stay lines in the prompt'] = function()
    project.edit(project.QUESTIONS, 'answer:\n', RECORDED)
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
    user.enter('wq')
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
