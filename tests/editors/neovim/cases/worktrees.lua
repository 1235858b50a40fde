-- worktrees: alpha beta gamma

local expect = require('expect')
local project = require('project')
local user = require('user')

local WORDING = 'Who gets a packet when its hold lapses?'

local function questions(name)
  return ('../%s/%s'):format(name, project.QUESTIONS)
end

local function state(name)
  return ('../%s/%s'):format(name, project.STATE)
end

local function row(name)
  return ('[waiting] %s (blocking, %s/seed-swap, days ago, %s)'):format(WORDING, name, project.BLOCKING)
end

local function rows()
  vim.cmd.DevritesQuestions()
  return (user.pick(nil))
end

local function assert_runs_with(name, answer)
  expect.contains(project.read(questions(name)), '\nanswer: ' .. answer .. '\nanswered_by: human\n')
  expect.contains(project.read(state(name)), '| status | running |')
end

local function answer_in_the_shell(name)
  user.settle()
  local result = vim.system({ 'devrites-lsp', 'resolve', project.BLOCKING, 'By lot' }, { cwd = '../' .. name }):wait()
  assert(result.code == 0, result.stderr)
  user.settle()
end

return {
  ['three agents that wait on one id are all got going from the main checkout'] = function()
    user.sees_in_statusline('3 waiting elsewhere')
    expect.equal(vim.list_slice(rows(), 1, 3), { row('alpha'), row('beta'), row('gamma') })

    user.from_picker(row('beta'), 'The member who was last refused')
    user.is_told('INFO', 'answered beta/seed-swap')
    assert_runs_with('beta', 'The member who was last refused')
    expect.equal(project.read(questions('alpha')), project.read('../alpha.md'))
    user.sees_in_statusline('2 waiting elsewhere')

    user.from_picker(row('gamma'), 'Type an answer')
    user.type('By lot')
    user.is_told('INFO', 'answered gamma/seed-swap')
    assert_runs_with('gamma', 'By lot')

    user.from_picker(row('alpha'), 'Write several lines')
    user.write_lines({ 'The oldest member,', 'then by lot.' }, 'wq')
    user.is_told('INFO', 'answered alpha/seed-swap')
    assert_runs_with('alpha', '|\n    The oldest member,\n    then by lot.')

    user.sees_in_statusline('')
    expect.equal({ vim.fn.bufname(), #vim.lsp.get_clients(), user.client().attached_buffers }, { 'src/main.py', 1, {} })
  end,

  ["in another worktree's source file, the statusline is of that worktree"] = function()
    project.edit(state('gamma'), '| phase | build', '| phase | prove')
    vim.cmd.edit('../gamma/src/main.py')
    user.sees_in_statusline('seed-swap: prove, waiting for you, 2 open | 2 waiting elsewhere')
    expect.equal(vim.list_slice(rows(), 1, 3), { row('alpha'), row('beta'), row('gamma') })
    vim.cmd.buffer(1)
    user.sees_in_statusline('3 waiting elsewhere')
  end,

  ["in another repository's source file, that project is shown"] = function()
    user.sees_in_statusline('3 waiting elsewhere')
    vim.cmd.edit('../expected/src/main.py')
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    expect.equal(rows()[1], ('[waiting] %s (blocking, seed-swap, days ago, %s)'):format(WORDING, project.BLOCKING))
  end,

  ['one server serves all the worktrees, and a pause is told once'] = function()
    user.sees_in_statusline('3 waiting elsewhere')
    local alpha = user.open(questions('alpha'))
    user.sees_diagnostic(alpha, 'open-question')
    vim.cmd.cd('../gamma')
    expect.equal(#vim.lsp.get_clients({ _uninitialized = true }), 1)
    project.edit(state('beta'), '| question_id | ' .. project.BLOCKING, '| question_id | ' .. project.ADVISORY)
    user.is_told('WARN', 'beta/seed-swap waits for you')
    user.settle()
    expect.equal(user.notices, {})
  end,

  ["unsaved edits in another worktree's file are saved with its answer, and no other's"] = function()
    local buffers = {}
    for _, name in ipairs({ 'alpha', 'beta' }) do
      buffers[name] = user.open(questions(name))
      vim.fn.append(1, 'A note.')
    end
    user.from_picker(row('alpha'), 'Whoever asks first')
    user.is_told('INFO', 'answered alpha/seed-swap')
    expect.contains(project.read(questions('alpha')), 'A note.')
    expect.equal(user.text_of(buffers.alpha), project.read(questions('alpha')))
    expect.equal(vim.bo[buffers.beta].modified, true)
  end,

  ['a stopped agent is announced and listed, with its next command'] = function()
    answer_in_the_shell('beta')
    user.sees_in_statusline('2 waiting elsewhere')
    project.edit(state('beta'), '| status | running', '| status | blocked')
    user.is_told('WARN', 'beta/seed-swap is stopped')
    user.sees_in_statusline('2 waiting, 1 stopped elsewhere')
    expect.equal(rows()[3], '[stopped] beta/seed-swap: the status is blocked (just now)')
    user.from_picker('[stopped]', 'Copy the next command: /rite-build')
    user.is_told('INFO', 'copied')
    expect.equal(vim.fn.getreg('"'), '/rite-build')
    user.from_picker('[stopped]', 'Go to state.md')
    expect.equal(vim.api.nvim_get_current_line(), '| phase | build |')
    user.sees_in_statusline('seed-swap: build, stopped, 1 open | 2 waiting elsewhere')
  end,

  ['a stuck agent is announced, and its pause is cleared from the list'] = function()
    user.sees_in_statusline('3 waiting elsewhere')
    project.edit(questions('gamma'), 'status: open', 'status: dropped')
    user.sees_in_statusline('2 waiting, 1 stuck elsewhere')
    user.is_told_of_stuck('gamma/seed-swap is stuck')
    user.from_picker('[stuck] gamma/seed-swap', 'Clear the pause')
    user.is_told('INFO', 'unpaused gamma/seed-swap')
    expect.contains(project.read(state('gamma')), '| status | running |')
    user.sees_in_statusline('2 waiting elsewhere')
  end,

  ['a blocking question with no pause is answered from the row of its stuck agent'] = function()
    answer_in_the_shell('beta')
    project.edit(questions('beta'), 'gate: advisory', 'gate: blocking')
    user.from_picker('[stuck] Should the shelf list', 'No, show only the day')
    user.is_told('INFO', 'answered beta/seed-swap')
    assert_runs_with('beta', 'No, show only the day the hold ends.')
  end,

  ['a worktree that is locked, deleted or unreadable hides no other'] = function()
    user.sees_in_statusline('3 waiting elsewhere')
    project.git('worktree', 'lock', '../alpha')
    vim.fn.delete('../beta', 'rf')
    -- A link to itself cannot be read even by root.
    assert(os.rename('../gamma/.devrites/work', '../away'))
    assert(vim.uv.fs_symlink('work', '../gamma/.devrites/work'))
    user.sees_in_statusline('1 waiting, 1 stuck elsewhere')
    local listed = rows()
    expect.equal(listed[1], row('alpha'))
    expect.contains(listed[2], '[stuck] gamma: ')
  end,

  ['a new worktree is noticed, and two of one name are told apart'] = function()
    user.sees_in_statusline('3 waiting elsewhere')
    project.git('worktree', 'add', '--detach', '../night/alpha')
    user.sees_in_statusline('4 waiting elsewhere')
    local listed = rows()
    local scratch = vim.fs.basename(vim.fs.dirname(vim.fn.getcwd()))
    expect.equal({ listed[1], listed[4] }, { row(scratch .. '/alpha'), row('night/alpha') })
  end,

  ["another worktree's answer is changed from the main checkout"] = function()
    answer_in_the_shell('beta')
    vim.cmd.DevritesChangeAnswer()
    user.pick(('%s (beta/seed-swap, %s) → By lot'):format(WORDING, project.BLOCKING))
    user.pick('Whoever asks first')
    user.is_told('INFO', 'changed beta/seed-swap')
    assert_runs_with('beta', 'Whoever asks first')
    expect.contains(project.read(questions('beta')), 'supersedes: ' .. project.BLOCKING)
  end,

  ['with the setting off, each worktree is on its own'] = function()
    user.client():stop()
    expect.eventually('no client', function()
      return #vim.lsp.get_clients({ _uninitialized = true }) == 0
    end)
    vim.lsp.config('devrites', { init_options = { worktrees = false } })
    vim.cmd.DevritesQuestions()
    user.is_told('WARN', 'no .devrites folder')
    vim.cmd.edit('../beta/src/main.py')
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    expect.equal(#rows(), 2)
  end,
}
