local expect = require('expect')
local project = require('project')
local user = require('user')

local ANSWER = 'By lot, 100% fair'
local NOTE = 'An unsaved note.'
local COMPARE = 'Compare with the disk'
local RELOAD, MINE = 'Discard my edits', 'Save my version'

local function answer(id)
  user.from_picker(id, 'Type an answer')
  return user.type(ANSWER)
end

local function answer_from_the_draft(id)
  user.continue_draft(id, ANSWER)
  user.enter('wq')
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

local function compare()
  local labels, title = user.pick(COMPARE)
  expect.equal(labels[1], COMPARE)
  user.is_told('INFO', 'draft kept')
  project.assert_files()
  return labels, title
end

local function assert_reloaded(bufnr, path)
  expect.equal({ user.text_of(bufnr), vim.bo[bufnr].modified }, { project.read(path), false })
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

local function undo()
  vim.cmd('silent undo')
  assert(vim.bo.modified, 'nothing was undone')
end

local function answer_and_undo(path)
  local bufnr = open_and_read(path)
  answer(project.BLOCKING)
  assert_recorded(project.BLOCKING)
  undo()
  return bufnr
end

-- The user and the agent both change the slice of state.md.
local function edit_the_same_line()
  local state = open_and_read(project.STATE)
  user.change_line('active_slice', '| active_slice | SLICE-001 |')
  project.replace(project.STATE, '| active_slice | SLICE-002', '| active_slice | SLICE-003')
  return state
end

return {
  ['an undone answer stays when the next one is given'] = function()
    local questions = answer_and_undo(project.QUESTIONS)
    assert(not user.text_of(questions):find(ANSWER, 1, true), 'the answer is still in the buffer')
    answer(project.ADVISORY)
    assert_recorded(project.ADVISORY)
    assert_reloaded(questions, project.QUESTIONS)
  end,

  ['an undo in state.md does not bring the old pause back'] = function()
    local state = answer_and_undo(project.STATE)
    expect.contains(user.text_of(state), 'awaiting_human')
    answer(project.ADVISORY)
    assert_recorded(project.ADVISORY)
    assert_reloaded(state, project.STATE)
  end,

  ["an undone reload does not erase the agent's new question"] = function()
    local questions = open_and_read(project.QUESTIONS)
    project.ask('Anything else?')
    user.sees_text(questions, 'Anything else?')
    undo()
    answer(project.BLOCKING)
    assert_recorded(project.BLOCKING)
    assert_reloaded(questions, project.QUESTIONS)
  end,

  ['an edit that removes a question is not saved unasked, and discarding it lets the answer through'] = function()
    local questions = open_and_read(project.QUESTIONS)
    vim.cmd(('silent /## %s/,$delete'):format(project.ADVISORY))
    answer(project.BLOCKING)
    local _, title = user.pick(nil)
    expect.contains(title, project.ADVISORY)
    assert_refused('nothing is recorded')
    expect.equal(vim.bo[questions].modified, true)

    answer_from_the_draft(project.BLOCKING)
    user.pick(RELOAD)
    assert_recorded(project.BLOCKING)
    assert_reloaded(questions, project.QUESTIONS)
  end,

  ['a changed answer is saved if the user says so'] = function()
    open_and_read(project.QUESTIONS)
    user.change_line('Seven days', 'answer: Eight days.')
    answer(project.BLOCKING)
    local _, title = user.pick('Save my edits anyway')
    expect.contains(title, 'q-2026-03-02-001')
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
      assert_reloaded(bufnr, path)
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

  ['Neovim writes no buffer, so one that it cannot save is merged too'] = function()
    local questions = add_note(project.QUESTIONS)
    project.ask('Anything else?')
    vim.bo.readonly = true
    vim.api.nvim_create_autocmd('BufWriteCmd', { buffer = questions, command = 'throw "no space"' })
    answer(project.BLOCKING)
    expect_note(project.QUESTIONS, '# Questions')
    assert_recorded(project.BLOCKING)
    assert_reloaded(questions, project.QUESTIONS)
  end,

  ['a refusal saves nothing, and leaves the edits in the buffer'] = function()
    local questions = add_note(project.QUESTIONS)
    project.replace(project.STATE, '| question_id | ' .. project.BLOCKING, '| question_id | none')
    answer(project.BLOCKING)
    assert_refused('/rite-plan repair')
    expect.contains(user.text_of(questions), NOTE)
    expect.equal(vim.bo[questions].modified, true)
  end,

  ['a buffer whose file gets only its edits is left unmodified'] = function()
    local state = add_note(project.STATE)
    answer(project.ADVISORY)
    expect_note(project.STATE, '# State')
    assert_recorded(project.ADVISORY)
    assert_reloaded(state, project.STATE)
  end,

  ['a modified buffer is reloaded though the time of its file is the same'] = function()
    local questions = add_note(project.QUESTIONS)
    vim.fn.system({ 'touch', '-r', project.QUESTIONS, '../time' })
    vim.api.nvim_create_autocmd('LspRequest', {
      callback = function(event)
        if event.data.request.method == 'workspace/executeCommand' and event.data.request.type == 'complete' then
          os.execute('touch -r ../time ' .. project.QUESTIONS)
        end
      end,
    })
    answer(project.BLOCKING)
    expect_note(project.QUESTIONS, '# Questions')
    assert_recorded(project.BLOCKING)
    assert_reloaded(questions, project.QUESTIONS)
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
    local labels, title = compare()
    expect.equal(vim.list_slice(labels, 1, 3), { COMPARE, 'Keep both versions of those lines', RELOAD })
    expect.contains(title, 'state.md')
    local left, right = unpack(vim.api.nvim_tabpage_list_wins(0))
    expect.equal({ vim.wo[left].diff, vim.wo[right].diff, vim.api.nvim_get_current_buf() }, { true, true, state })
    expect.equal(user.text_of(vim.api.nvim_win_get_buf(left)), project.read(project.STATE))

    user.change_line('active_slice', '| active_slice | SLICE-004 |')
    answer_from_the_draft(project.BLOCKING)
    user.pick(MINE)
    project.expect_replaced(project.STATE, 'SLICE-003', 'SLICE-004')
    assert_recorded(project.BLOCKING)
  end,

  ['a merge that takes the lines on disk goes through unasked'] = function()
    edit_the_same_line()
    vim.fn.append(1, NOTE)
    answer(project.BLOCKING)
    compare()
    user.go_to('active_slice')
    vim.cmd('diffget')
    answer(project.BLOCKING)
    expect_note(project.STATE, '# State')
    assert_recorded(project.BLOCKING)
  end,

  ['a decision does not hold for what the agent wrote while it was asked for'] = function()
    edit_the_same_line()
    answer(project.BLOCKING)
    user.sees_prompt()
    project.replace(project.STATE, 'SLICE-003', 'SLICE-005')
    user.pick(MINE)
    user.pick(RELOAD)
    assert_recorded(project.BLOCKING)
  end,

  ['my version keeps a question of the agent that the comparison showed and I overlooked'] = function()
    open_and_read(project.QUESTIONS)
    user.change_line('# Questions', '# My questions')
    project.replace(project.QUESTIONS, '# Questions', '# Its questions')
    project.ask('Anything else?')
    answer(project.BLOCKING)
    compare()
    answer_from_the_draft(project.BLOCKING)
    user.pick(MINE)
    project.expect_replaced(project.QUESTIONS, '# Its questions', '# My questions')
    assert_recorded(project.BLOCKING)
  end,

  ['each of two files in conflict gets its own decision'] = function()
    local questions = open_and_read(project.QUESTIONS)
    user.change_line('# Questions', '# My questions')
    project.replace(project.QUESTIONS, '# Questions', '# Its questions')
    local state = edit_the_same_line()
    answer(project.BLOCKING)
    user.pick(MINE)
    user.sees_prompt()
    project.assert_files()
    user.pick(MINE)
    project.expect_replaced(project.QUESTIONS, '# Its questions', '# My questions')
    project.expect_replaced(project.STATE, 'SLICE-003', 'SLICE-001')
    assert_recorded(project.BLOCKING)
    assert_reloaded(questions, project.QUESTIONS)
    assert_reloaded(state, project.STATE)
  end,

  ['saves neither file when one is in conflict'] = function()
    local questions = add_note(project.QUESTIONS)
    local state = edit_the_same_line()
    answer(project.BLOCKING)
    user.pick(nil)
    assert_refused('state.md')
    expect.equal({ vim.bo[questions].modified, vim.bo[state].modified }, { true, true })
  end,

  ['edits from before the server was started again are saved'] = function()
    add_note(project.QUESTIONS)
    user.stop_server()
    answer(project.BLOCKING)
    expect_note(project.QUESTIONS, '# Questions')
    assert_recorded(project.BLOCKING)
  end,

  ['edits from before the server was started again are merged with what the agent appended'] = function()
    local questions = add_note(project.QUESTIONS)
    user.stop_server()
    project.ask('Anything else?')
    answer(project.BLOCKING)
    expect_note(project.QUESTIONS, '# Questions')
    assert_recorded(project.BLOCKING)
    assert_reloaded(questions, project.QUESTIONS)
  end,

  ['edits are not lost when the agent writes just as the new server first sees them'] = function()
    local questions = add_note(project.QUESTIONS)
    user.stop_server()
    vim.cmd.DevritesQuestions()
    user.sees_prompt()
    project.ask('Anything else?')
    user.pick(project.BLOCKING)
    user.pick('Type an answer')
    user.type(ANSWER)
    expect_note(project.QUESTIONS, '# Questions')
    assert_recorded(project.BLOCKING)
    assert_reloaded(questions, project.QUESTIONS)
  end,
}
