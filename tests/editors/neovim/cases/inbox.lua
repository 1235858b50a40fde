local expect = require('expect')
local project = require('project')
local user = require('user')

local function rows()
  vim.cmd.DevritesQuestions()
  return (user.pick(nil))
end

return {
  ['a blocking question with no pause has one row'] = function()
    vim.fn.system({ 'devrites-lsp', 'resolve', project.BLOCKING, 'By lot' })
    project.edit(project.QUESTIONS, 'gate: advisory', 'gate: blocking')
    local listed = rows()
    expect.equal(#listed, 1)
    expect.contains(listed[1], '[stuck] Should the shelf list')
    expect.contains(listed[1], 'the agent has not paused for it')
  end,

  ['no question is shown that cannot be answered, as behind a link'] = function()
    assert(os.rename('.devrites/work/seed-swap', '../elsewhere'))
    assert(vim.uv.fs_symlink(vim.fs.abspath('../elsewhere'), '.devrites/work/seed-swap'))
    local listed = rows()
    expect.equal(#listed, 1)
    expect.contains(listed[1], '[stuck] seed-swap: its folder')
    assert(not require('devrites').statusline():find('open'), require('devrites').statusline())
  end,

  ['the statusline counts the questions that the list has, in finished work too'] = function()
    project.edit(project.STATE, '| phase | build', '| phase | done')
    expect.equal(#rows(), 1)
    user.sees_in_statusline('seed-swap: done, waiting for you, 1 open')
  end,

  ['the list has the items of the shell, in its order'] = function()
    local other = '.devrites/work/allotment'
    assert(os.rename('../expected/.devrites/work/seed-swap', other))
    project.edit(other .. '/questions.md', 'gate: advisory', 'gate: blocking')
    project.edit(other .. '/questions.md', 'raised_at: 2026', 'raised_at: 2025')
    local in_shell = vim.json.decode(vim.fn.system({ 'devrites-lsp', 'inbox', '--format', 'json' })).items
    local listed = rows()
    expect.equal({ #listed, #in_shell }, { 4, 4 })
    for index, item in ipairs(in_shell) do
      expect.contains(listed[index], (', %s, days ago, %s)'):format(item.slug, item.id))
    end
  end,

  ['after an answer, the notice and the list name the same next step'] = function()
    user.settle()
    project.write('.devrites/AFK', '')
    project.edit(project.STATE, '| phase | build |', '| phase | build |\n| afk_slices_remaining | 0 |')
    user.from_picker(project.BLOCKING, 'Whoever asks first')
    -- The notice that the agent is stopped may come first.
    local result = expect.eventually('the result', function()
      local notice = table.remove(user.notices, 1)
      return notice and notice.text:match('Next: .*')
    end)
    expect.equal(result, 'Next: /rite-status')
    expect.equal(user.from_picker('[stopped]', nil)[1], 'Copy the next command: /rite-status')
  end,

  ['an answer that bears on the plan names its repair, and then the next step of the status'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.type('Drop AC-001')
    user.is_told('INFO', 'Next: /rite-plan repair, then /rite-build')
  end,

  ['with only a source file open, a new pause gives one notice and can be answered'] = function()
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    project.pause_on_new('Why?')
    expect.contains(user.is_told('WARN', 'seed-swap waits for you: Why?'), ':DevritesQuestions')
    user.sees_in_statusline('seed-swap: build, waiting for you, 3 open')
    user.from_picker(project.NEW, 'Type an answer')
    user.type('Because')
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.NEW, 'Because')
    project.assert_files()
    user.sees_in_statusline('seed-swap: build, stuck, 2 open')
    expect.equal({ vim.fn.bufname(), user.client().attached_buffers, user.notices }, { 'src/main.py', {}, {} })
  end,

  ['the picker lists the pause first, the recommended option first, and Drop last'] = function()
    project.pause_on_new('Which?\noptions: |\n  1. Red — logic: warm\n  2. Blue (Recommended)')
    vim.cmd.DevritesQuestions()
    expect.equal(user.pick(project.NEW), {
      '[waiting] Which? (blocking, seed-swap, q-2026-03-05-003)',
      '[open] Who gets a packet when its hold lapses? (blocking, seed-swap, days ago, q-2026-03-05-001)',
      '[open] Should the shelf list show who holds a packet? (advisory, seed-swap, days ago, q-2026-03-05-002)',
    })
    local labels, title = user.pick('Go to')
    expect.equal(title, 'Which?')
    expect.equal(labels, {
      'Blue (recommended)',
      'Red — logic: warm',
      'Type an answer…',
      'Write several lines…',
      'Go to the question',
      'Drop question…',
    })
    expect.equal(vim.api.nvim_get_current_line(), '## ' .. project.NEW)
  end,

  ['where no agent needs you, the list and the statusline say when each last wrote'] = function()
    for _, id in ipairs({ project.BLOCKING, project.ADVISORY }) do
      vim.fn.system({ 'devrites-lsp', 'resolve', '--drop', id })
    end
    project.backdate('210 minutes ago')
    vim.cmd.DevritesQuestions()
    expect.equal({ user.pick('[running]') }, { { '[running] seed-swap: build 1/2, 3 h ago' }, 'No agent needs you:' })
    expect.equal(user.pick(nil), { 'Go to state.md', 'Copy the next command: /rite-build' })
    user.sees_in_statusline('seed-swap: build 1/2, 3 h ago')
  end,

  ['an idle agent is told with its next step'] = function()
    vim.fn.system({ 'devrites-lsp', 'resolve', project.BLOCKING, 'By lot' })
    project.edit(project.STATE, '/rite-build', '/rite-vet')
    user.settle()
    project.edit(project.STATE, '| phase | build', '| phase | plan')
    expect.contains(user.is_told('WARN', 'seed-swap has a plan for you to approve'), '(next: /rite-vet)')
    user.sees_in_statusline('seed-swap: plan, plan to approve, 1 open')
    user.from_picker('[plan to approve] seed-swap: the plan awaits', 'Copy the next command')
    expect.equal(vim.fn.getreg('"'), '/rite-vet')
  end,

  ['an agent that was answered and not restarted is listed, with no notice'] = function()
    user.settle()
    vim.fn.system({ 'devrites-lsp', 'resolve', project.BLOCKING, 'By lot' })
    project.backdate(vim.env.DEVRITES_NOW)
    local labels, title = user.from_picker('[to restart] seed-swap', nil)
    expect.equal({ labels[1], user.notices }, { 'Copy the next command: /rite-build', {} })
    expect.contains(title, '/rite-plan repair comes first if')
  end,

  ['the two messages for a workspace that is not active are copied one by one'] = function()
    vim.fn.system({ 'devrites-lsp', 'resolve', project.BLOCKING, 'By lot' })
    project.write('.devrites/ACTIVE', '')
    user.from_picker('[running]', 'Copy the next command')
    expect.equal(vim.fn.getreg('"'), '/rite use seed-swap')
    user.is_told('INFO', ', then /rite-build')
    user.from_picker('[running]', 'Copy the one after it')
    expect.equal(vim.fn.getreg('"'), '/rite-build')
  end,

  ['a slug stays text in the statusline, and its pause shows though another is active'] = function()
    local slug = '50%{execute("let g:ran=1")}%=%#Error#'
    project.expect_resolve(project.BLOCKING, 'Nobody')
    assert(os.rename('.devrites/work/seed-swap', '.devrites/work/' .. slug))
    assert(os.rename('../expected/.devrites/work/seed-swap', '.devrites/work/seed-swap'))
    user.sees_in_statusline(slug .. ': build, waiting for you, 2 open')
    expect.equal(vim.g.ran, nil)
  end,

  ['a notice that is too long for one line is cut'] = function()
    user.settle()
    project.pause_on_new(('種子 '):rep(100))
    local width = vim.fn.strdisplaywidth(user.is_told('WARN', '… (:DevritesQuestions)'))
    assert(width <= vim.v.echospace, width)
  end,

  ['control characters in a file reach no list and no prompt'] = function()
    project.ask('Red\27[31m?\nanswer: a\18=1+1')
    local _, title = user.from_picker(project.NEW, 'Type an answer')
    expect.equal({ title, user.type(nil).default }, { 'Red [31m?', 'a =1+1' })
  end,

  ['clean buffers reload after the agent writes, whatever autoread says'] = function()
    vim.o.autoread = false
    local brief, state = user.open('.devrites/work/seed-swap/brief.md'), user.open(project.STATE)
    project.write('.devrites/work/seed-swap/brief.md', '# Brief\r\n\r\nRewritten.\r\n')
    project.replace(project.STATE, '## Log\n', '## Log\n- from the agent\n')
    user.sees_text(brief, '\nRewritten.\n')
    user.sees_text(state, 'from the agent')
    expect.equal({ vim.bo[brief].fileformat, vim.bo[brief].modified }, { 'dos', false })
    vim.o.autoread = true
    expect.equal(vim.fn.getbufvar(brief, '&autoread'), 1)
    expect.eventually('no notice to reload', function()
      return not user.diagnostic(nil, 'stale-buffer')
    end)
  end,

  ['a clean buffer reloads though the time of its file is the same'] = function()
    local questions = user.open(project.QUESTIONS)
    user.sees_diagnostic(questions, 'open-question')
    project.replace_within_one_tick(project.QUESTIONS, 'Seven days', 'Eight days')
    user.sees_text(questions, 'Eight days')
    expect.equal(vim.bo[questions].modified, false)
    vim.cmd('silent write')
    project.assert_files()
  end,

  ['workspaces come, change and go, and the others stay'] = function()
    local other = '.devrites/work/allotment'
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    vim.fn.system({ 'devrites-lsp', 'resolve', project.BLOCKING, 'By lot' })
    user.sees_in_statusline('seed-swap: build 1/2, just now, 1 open')
    assert(os.rename('../expected/.devrites/work/seed-swap', other))
    user.sees_in_statusline('allotment: build, waiting for you, 2 open')
    assert(os.rename(other, '../gone'))
    user.sees_in_statusline('seed-swap: build 1/2, just now, 1 open')
  end,

  ['with unsaved text the status follows the disk, and says so'] = function()
    user.open(project.QUESTIONS)
    vim.fn.append(1, 'An unsaved note.')
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open, gate blocked (unsaved: questions.md)')
    project.pause_on_new('Why?')
    user.is_told('WARN', 'waits for you: Why?')
    user.sees_in_statusline('seed-swap: build, waiting for you, 3 open, gate blocked (unsaved: questions.md)')
    vim.cmd('edit!')
    user.sees_in_statusline('seed-swap: build, waiting for you, 3 open')
  end,

  ['the statusline shows the verdict of the seal, and no gate once the work is finished'] = function()
    user.settle()
    vim.fn.system({ 'devrites-lsp', 'resolve', project.BLOCKING, 'By lot' })
    project.write('.devrites/work/seed-swap/seal.md', '# Seal\n\nVerdict: NO-GO\n')
    project.edit(project.STATE, '| phase | build', '| phase | seal')
    user.sees_in_statusline('seed-swap: seal, verdict NO-GO, stopped, 1 open')
    user.open('.devrites/work/seed-swap/brief.md')
    vim.fn.append(1, 'An unsaved note.')
    user.sees_in_statusline('seed-swap: seal, verdict NO-GO, stopped, 1 open, gate blocked (unsaved: brief.md)')
    user.is_told('WARN', 'seed-swap is stopped')
    project.edit(project.STATE, '| phase | seal', '| phase | done')
    project.write('.devrites/work/seed-swap/seal.md', '# Seal\n\nVerdict: GO\n')
    user.sees_in_statusline('seed-swap: done, verdict GO (unsaved: brief.md)')
    vim.cmd.DevritesQuestions()
    user.is_told('INFO', 'no agent needs you')
  end,

  ['an edited buffer, and that of a deleted file, keep their text'] = function()
    local plan, questions = user.open('.devrites/work/seed-swap/plan.md'), user.open(project.QUESTIONS)
    vim.fn.append(1, 'An unsaved note.')
    local before = { user.text_of(plan), user.text_of(questions) }
    project.ask('Anything else?')
    assert(os.remove('.devrites/work/seed-swap/plan.md'))
    project.replace(project.STATE, '| phase | build', '| phase | prove')
    expect.eventually('the new phase', function()
      return vim.startswith(require('devrites').statusline(), 'seed-swap: prove')
    end)
    expect.equal({ user.text_of(plan), user.text_of(questions) }, before)
  end,
}
