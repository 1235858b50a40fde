local expect = require('expect')
local project = require('project')
local user = require('user')

local ANSWER = 'By lot, 100% fair'
local NOTE = 'An unsaved note.'
local COMPARE, RELOAD = 'Compare with the disk', 'Reload it from disk, discarding my edits'
local MINE = 'My version is the merge: save it'

local function answer(id)
  user.from_picker(id, 'Type an answer')
  return user.type(ANSWER)
end

local function assert_recorded(id)
  user.is_told('INFO', 'Next:')
  project.expect_resolve(id, ANSWER)
  project.assert_files()
end

local function assert_refused(cause)
  expect.contains(user.is_told('ERROR', cause), ANSWER)
  project.assert_files()
end

-- A script could open a file, edit it and have the agent change it before the server has read it once. A person cannot.
local function open_and_read(path)
  local bufnr = user.open(path)
  user.settle()
  return bufnr
end

local function add_note(path)
  local bufnr = open_and_read(path)
  vim.fn.append(1, NOTE)
  return bufnr
end

local function expect_note(path, title)
  project.expect_replaced(path, title .. '\n', title .. '\n' .. NOTE .. '\n')
end

local function answer_and_undo()
  local questions = user.open(project.QUESTIONS)
  answer(project.BLOCKING)
  assert_recorded(project.BLOCKING)
  vim.cmd('silent undo')
  assert(not user.text_of(questions):find(ANSWER, 1, true), 'the answer is still in the buffer')
  return questions
end

-- The user and the agent both change the slice of state.md.
local function edit_the_same_line()
  local state = open_and_read(project.STATE)
  user.change_line('active_slice', '| active_slice | SLICE-001 |')
  project.replace(project.STATE, '| active_slice | SLICE-002', '| active_slice | SLICE-003')
  return state
end

return {
  ['an undone answer is not saved unasked, and reloading lets the next one through'] = function()
    local questions = answer_and_undo()
    answer(project.ADVISORY)
    local labels, title = user.pick(nil)
    expect.equal(labels, { 'Do not save questions.md', RELOAD, 'Save it anyway' })
    expect.contains(title, project.BLOCKING)
    assert_refused('questions.md is not saved')
    expect.equal(vim.bo[questions].modified, true)

    expect.equal(answer(project.ADVISORY).default, ANSWER)
    user.pick(RELOAD)
    assert_recorded(project.ADVISORY)
    expect.equal(user.text_of(questions), project.read(project.QUESTIONS))
  end,

  ['a changed answer is saved if the user says so'] = function()
    user.open(project.QUESTIONS)
    user.change_line('Seven days', 'answer: Eight days.')
    answer(project.BLOCKING)
    user.pick('Save it anyway')
    project.expect_replaced(project.QUESTIONS, 'Seven days', 'Eight days')
    assert_recorded(project.BLOCKING)
  end,

  ['unsaved edits are merged with what the agent wrote, in both files'] = function()
    local buffers = { [project.QUESTIONS] = add_note(project.QUESTIONS), [project.STATE] = add_note(project.STATE) }
    project.ask('Anything else?')
    project.replace(project.STATE, '## Log\n', '## Log\n- from the agent\n')
    answer(project.BLOCKING)
    expect_note(project.QUESTIONS, '# Questions')
    expect_note(project.STATE, '# State')
    assert_recorded(project.BLOCKING)
    for path, bufnr in pairs(buffers) do
      expect.equal({ user.text_of(bufnr), vim.bo[bufnr].modified }, { project.read(path), false })
    end
  end,

  ['a merge keeps a BOM and CRLF, and the LF of what the agent appended'] = function()
    project.rewrite(project.QUESTIONS, function(text)
      return '\239\187\191' .. text:gsub('\n', '\r\n')
    end)
    add_note(project.QUESTIONS)
    project.ask('Anything else?')
    answer(project.BLOCKING)
    project.expect_replaced(project.QUESTIONS, '# Questions\r\n', '# Questions\r\n' .. NOTE .. '\r\n')
    assert_recorded(project.BLOCKING)
  end,

  ['a merge that cannot be saved leaves both sets of edits in the buffer'] = function()
    local questions = add_note(project.QUESTIONS)
    project.ask('Anything else?')
    local failing = vim.api.nvim_create_autocmd('BufWriteCmd', { buffer = questions, command = 'throw "no space"' })
    answer(project.BLOCKING)
    assert_refused('cannot save questions.md')
    expect.contains(user.text_of(questions), NOTE)
    expect.contains(user.text_of(questions), 'Anything else?')

    vim.api.nvim_del_autocmd(failing)
    answer(project.BLOCKING)
    expect_note(project.QUESTIONS, '# Questions')
    assert_recorded(project.BLOCKING)
  end,

  ['a question that is only in the unsaved buffer can be answered'] = function()
    user.open(project.QUESTIONS)
    local block = { '', '## ' .. project.NEW, 'status: open', 'gate: advisory', 'question: Mine?' }
    vim.fn.append('$', block)
    user.go_to(project.NEW)
    user.code_action('Resolve question')
    expect.contains(user.type(ANSWER).prompt, 'Mine?')
    project.expect_replaced(
      project.QUESTIONS,
      '09:35:00Z\nanswered_at:\nanswer:\n',
      '09:35:00Z\nanswered_at:\nanswer:\n' .. table.concat(block, '\n') .. '\n'
    )
    assert_recorded(project.NEW)
  end,

  ['overlapping edits are refused, compared, and saved once the user calls them merged'] = function()
    local state = edit_the_same_line()
    answer(project.BLOCKING)
    expect.equal(user.pick(COMPARE), { COMPARE, RELOAD })
    assert_refused('edits to state.md overlap with changes on disk')
    local left, right = unpack(vim.api.nvim_tabpage_list_wins(0))
    expect.equal({ vim.wo[left].diff, vim.wo[right].diff, vim.api.nvim_get_current_buf() }, { true, true, state })
    expect.equal(user.text_of(vim.api.nvim_win_get_buf(left)), project.read(project.STATE))

    user.change_line('active_slice', '| active_slice | SLICE-004 |')
    expect.equal(answer(project.BLOCKING).default, ANSWER)
    user.pick(MINE)
    project.expect_replaced(project.STATE, 'SLICE-003', 'SLICE-004')
    assert_recorded(project.BLOCKING)
  end,

  ['a merge that takes the lines on disk goes through unasked'] = function()
    edit_the_same_line()
    vim.fn.append(1, NOTE)
    answer(project.BLOCKING)
    user.pick(COMPARE)
    assert_refused('overlap')
    user.go_to('active_slice')
    vim.cmd('diffget')
    answer(project.BLOCKING)
    expect_note(project.STATE, '# State')
    assert_recorded(project.BLOCKING)
  end,

  ['a version is no merge of what the agent wrote after the comparison'] = function()
    edit_the_same_line()
    answer(project.BLOCKING)
    user.pick(COMPARE)
    assert_refused('overlap')
    answer(project.BLOCKING)
    user.sees_prompt()
    project.replace(project.STATE, '## Log\n', '## Log\n- from the agent\n')
    user.pick(MINE)
    expect.equal(user.pick(RELOAD), { COMPARE, RELOAD })
    assert_recorded(project.BLOCKING)
  end,

  ['saves neither file when one is in conflict'] = function()
    local questions = add_note(project.QUESTIONS)
    local state = edit_the_same_line()
    answer(project.BLOCKING)
    user.pick(nil)
    assert_refused('state.md overlap')
    expect.equal({ vim.bo[questions].modified, vim.bo[state].modified }, { true, true })
  end,

  ['edits from before the server was started again are saved'] = function()
    add_note(project.QUESTIONS)
    local client = user.client()
    client:stop()
    expect.eventually('the exit', function()
      return not vim.lsp.get_client_by_id(client.id)
    end)
    answer(project.BLOCKING)
    expect_note(project.QUESTIONS, '# Questions')
    assert_recorded(project.BLOCKING)
  end,
}
