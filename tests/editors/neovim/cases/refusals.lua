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
  expect.equal(answer(project.BLOCKING).default, ANSWER)
  user.is_told('INFO', 'Next:')
  project.expect_resolve(project.BLOCKING, ANSWER)
  project.assert_files()
end

return {
  ['refuses when a buffer cannot be saved'] = function()
    user.open(project.QUESTIONS)
    vim.fn.append(1, 'An unsaved note.')
    vim.bo.readonly = true
    answer(project.BLOCKING)
    assert_refused('cannot save questions.md: it is read-only')
  end,

  ['drift is refused, and the answer waits for the next try'] = function()
    local sound, drifted = '| question_id | ' .. project.BLOCKING, '| question_id | none'
    project.replace(project.STATE, sound, drifted)
    answer(project.BLOCKING)
    assert_refused('/rite-plan repair')

    user.from_picker(project.ADVISORY, 'Type an answer')
    expect.equal(user.type(nil).default, nil)
    user.from_picker(project.BLOCKING, 'Drop')
    expect.equal(user.type(nil).default, nil)

    project.replace(project.STATE, drifted, sound)
    user.is_told('WARN', 'waits on')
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
    assert_refused(project.BLOCKING)

    local prompt = answer(project.BLOCKING)
    expect.contains(prompt.prompt, 'Who loses a packet')
    expect.equal(prompt.default, ANSWER)
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.BLOCKING, ANSWER)
    project.assert_files()
  end,

  ['neither an option nor a drop closes a question that was reworded meanwhile'] = function()
    vim.cmd.DevritesQuestions()
    user.pick(project.BLOCKING)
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
    local client = user.client()
    local input = vim.ui.input
    vim.ui.input = function(_, reply)
      client:stop()
      reply(ANSWER)
    end
    assert_refused('the server has stopped')
    vim.ui.input = input
    expect.eventually('the exit', function()
      return not vim.lsp.get_client_by_id(client.id)
    end)
    assert_retry_succeeds()
  end,

  ['a blank answer is refused'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.type('  ')
    user.is_told('ERROR', 'the answer is blank')
    project.assert_files()
  end,
}
