local expect = require('expect')
local project = require('project')
local user = require('user')

local ANSWER = 'By lot, 100% fair'

local function answer(id)
  user.from_picker(id, 'Type an answer')
  return user.type(ANSWER)
end

local function assert_refused(cause)
  expect.contains(user.is_told('ERROR', cause), ANSWER)
  project.assert_files()
end

local function assert_retry_succeeds()
  user.continue_draft(project.BLOCKING, ANSWER)
  user.enter('wq')
  user.is_told('INFO', 'Next:')
  project.expect_resolve(project.BLOCKING, ANSWER)
  project.assert_files()
end

return {
  ['drift is refused, and the answer waits for the next try'] = function()
    local sound, drifted = '| question_id | ' .. project.BLOCKING, '| question_id | none'
    user.settle()
    project.replace(project.STATE, sound, drifted)
    answer(project.BLOCKING)
    assert_refused('/rite-plan repair')

    expect.equal(user.drafts_of(project.ADVISORY), {})
    user.from_picker(project.BLOCKING, 'Drop')
    expect.equal(user.type(nil).default, nil)

    project.replace(project.STATE, drifted, sound)
    assert_retry_succeeds()
  end,

  ['a question that closes during the prompt is not overwritten'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.sees_prompt()
    vim.fn.system({ 'devrites-lsp', 'resolve', '--human', project.BLOCKING, 'First come' })
    project.expect_resolve(project.BLOCKING, 'First come')
    user.type(ANSWER)
    assert_refused('already answered')
  end,

  ['a question that is reworded during the prompt is refused, and then shown anew'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.sees_prompt()
    project.replace(project.QUESTIONS, 'Who gets a packet', 'Who loses a packet')
    expect.contains(user.type(ANSWER).prompt, 'Who gets a packet')
    local path = user.is_told('ERROR', ANSWER):match('%(in (.*)%)$')
    expect.equal(project.read(vim.fs.normalize(path)), ANSWER .. '\n')
    project.assert_files()

    local prompt = answer(project.BLOCKING)
    expect.contains(prompt.prompt, 'Who loses a packet')
    expect.equal(prompt.default, nil)
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.BLOCKING, ANSWER)
    project.assert_files()
  end,

  ['neither an option nor a drop closes a question that was reworded meanwhile'] = function()
    vim.cmd.DevritesQuestions()
    user.pick(project.BLOCKING)
    user.sees_prompt()
    project.replace(project.QUESTIONS, 'Who gets a packet', 'Who loses a packet')
    user.pick('Whoever asks first')
    user.is_told('ERROR', project.BLOCKING)

    user.from_picker(project.BLOCKING, 'Drop')
    user.sees_prompt()
    project.replace(project.QUESTIONS, 'Who loses a packet', 'Who sows a packet')
    user.type(ANSWER)
    assert_refused(project.BLOCKING)
  end,

  ['a held lock is refused, and the answer waits for the next try'] = function()
    local lock = '.devrites/work/seed-swap/.lock'
    local holder = vim.system({ 'flock', lock, 'sh', '-c', 'touch held && cat' }, { stdin = true })
    expect.eventually('the lock', function()
      return vim.uv.fs_stat('held')
    end)
    answer(project.BLOCKING)
    assert_refused('lock')
    holder:write(nil)
    holder:wait()
    assert_retry_succeeds()
  end,

  ['a server that stops during the prompt loses no answer'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.sees_prompt()
    user.stop_server()
    user.type(ANSWER)
    assert_refused('the server has stopped')
    vim.cmd.DevritesQuestions()
    user.pick(nil)
    user.is_told('INFO', 'the server answers again')
    assert_retry_succeeds()
  end,

  ['a blank answer is refused'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.type('  ')
    user.is_told('ERROR', 'the answer is blank')
    project.assert_files()
  end,

  ['an option that is withdrawn while the list is open is refused'] = function()
    vim.cmd.DevritesQuestions()
    user.pick(project.BLOCKING)
    user.sees_prompt()
    project.replace(project.QUESTIONS, '2. The member who was last refused', '2. The oldest member')
    user.pick('The member who was last refused')
    user.is_told('ERROR', 'option')
    project.assert_files()
  end,

  ['the option of a code action is refused too once it is withdrawn'] = function()
    user.open(project.QUESTIONS, project.BLOCKING)
    vim.lsp.buf.code_action()
    user.sees_prompt()
    project.replace(project.QUESTIONS, '2. The member who was last refused', '2. The oldest member')
    user.pick('The member who was last refused')
    user.is_told('ERROR', 'option')
    project.assert_files()
  end,

  ['a question that is removed while it is listed is not prompted for'] = function()
    vim.cmd.DevritesQuestions()
    user.sees_prompt()
    project.replace(project.QUESTIONS, project.ADVISORY, project.NEW)
    user.pick(project.ADVISORY)
    user.is_told('ERROR', 'has no question ' .. project.ADVISORY)
  end,
}
