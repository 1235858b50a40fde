local expect = require('expect')
local project = require('project')
local user = require('user')

local TEXT = 'By lot,\nonce a year.'

local function keep_a_draft()
  user.from_picker(project.BLOCKING, 'Write several lines')
  user.write_lines(vim.split(TEXT, '\n'), 'write | quit!')
  user.is_told('INFO', 'kept as a draft')
end

return {
  ['the options can be picked beside a draft, which then waits under Change answer'] = function()
    keep_a_draft()
    user.from_picker(project.BLOCKING, 'Whoever asks first')
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.BLOCKING, 'Whoever asks first')
    project.assert_files()
    vim.cmd.DevritesChangeAnswer()
    user.pick(project.BLOCKING)
    user.pick('Continue my draft: By lot, once a year.')
    user.sees_answer_buffer()
  end,

  ['no prompt starts with a draft, and picking one records nothing'] = function()
    keep_a_draft()
    user.open(project.QUESTIONS, project.BLOCKING)
    user.code_action('Resolve question')
    user.pick('Type an answer')
    expect.equal(user.type(nil).default, nil)
    user.continue_draft(project.BLOCKING, TEXT)
    user.press('<CR>')
    user.settle()
    project.assert_files()
  end,

  ['another question with the same place and id has no draft'] = function()
    keep_a_draft()
    project.replace(project.QUESTIONS, 'Who gets a packet when its hold lapses?', 'May we delete the archive?')
    expect.equal(user.drafts_of(project.BLOCKING), {})
    user.from_picker(project.BLOCKING, 'Write several lines')
    user.sees_answer_buffer()
    expect.equal(user.text_of(0), '\n')
  end,

  ['a prompt that is cancelled leaves no draft'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.type(nil)
    expect.equal(user.drafts_of(project.BLOCKING), {})
  end,

  ['a second text that is refused does not replace the first'] = function()
    keep_a_draft()
    project.replace(project.STATE, '| question_id | ' .. project.BLOCKING, '| question_id | none')
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.type('The oldest')
    user.is_told('ERROR', 'The oldest')
    expect.equal(
      user.drafts_of(project.BLOCKING),
      { 'Continue my draft: The oldest', 'Continue my draft: By lot, once a year.' }
    )
  end,

  ['a reason that is refused is a draft only for dropping'] = function()
    local sound, drifted = '| question_id | ' .. project.BLOCKING, '| question_id | none'
    user.settle()
    project.replace(project.STATE, sound, drifted)
    user.from_picker(project.BLOCKING, 'Drop')
    user.type('Asked twice')
    user.is_told('ERROR', 'Asked twice')
    expect.equal(user.drafts_of(project.BLOCKING), {})
    project.replace(project.STATE, drifted, sound)
    user.from_picker(project.BLOCKING, 'Drop')
    user.pick('Continue my draft: Asked twice')
    user.sees_answer_buffer()
    user.enter('wq')
    user.is_told('INFO', 'dropped seed-swap')
    project.expect_resolve('--drop', project.BLOCKING, 'Asked twice')
    project.assert_files()
  end,

  ['a draft that is filed by its place alone is offered until it is recorded'] = function()
    local workspace = vim.uv.fs_realpath('.devrites/work/seed-swap')
    local key = vim.fn.sha256(('devrites.resolveQuestion\n%s\n%s'):format(workspace, project.BLOCKING))
    local path = ('%s/devrites/%s-%s.md'):format(vim.fn.stdpath('state'), project.BLOCKING, key:sub(1, 12))
    project.write(path, 'By lot\n')
    user.continue_draft(project.BLOCKING, 'By lot')
    user.write_lines({ 'The oldest' }, 'wq')
    user.is_told('INFO', 'answered seed-swap')
    project.expect_resolve(project.BLOCKING, 'The oldest')
    project.assert_files()
    expect.equal(vim.fn.readdir(vim.fs.dirname(path)), {})
  end,

  ['with no place for drafts, a text is shown when it is left, and can still be recorded'] = function()
    project.write(vim.fn.stdpath('state') .. '/devrites', 'A file in the way.')
    user.from_picker(project.BLOCKING, 'Write several lines')
    user.write_lines({ 'By lot' }, 'quit!')
    user.is_told('ERROR', 'no draft can be written. Your text: By lot')
    user.from_picker(project.BLOCKING, 'Write several lines')
    user.write_lines({ 'By lot' }, 'DevritesRecord')
    user.is_told('INFO', 'answered seed-swap')
  end,
}
