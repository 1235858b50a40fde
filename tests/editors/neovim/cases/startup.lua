local expect = require('expect')
local project = require('project')
local user = require('user')

local function stop_all()
  for _, client in ipairs(vim.lsp.get_clients()) do
    client:stop()
  end
  expect.eventually('no client', function()
    return #vim.lsp.get_clients({ _uninitialized = true }) == 0
  end)
end

local function health()
  vim.cmd('checkhealth devrites')
  return expect.eventually('the report', function()
    return vim.bo.filetype == 'checkhealth' and user.text_of(0)
  end)
end

-- The commands that the plugin runs from now on.
local function spy_on_programs()
  local commands, system = {}, vim.system
  vim.system = function(command, ...)
    table.insert(commands, command)
    return system(command, ...)
  end
  return commands
end

-- A repository `plain` with a worktree `linked`, and no root in either.
local function add_plain_worktrees()
  project.git('init', '../plain')
  project.git('-C', '../plain', 'commit', '--allow-empty', '--message', 'Start')
  project.git('-C', '../plain', 'worktree', 'add', '../linked')
end

return {
  ['starts unattached while only a source file is open'] = function()
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    expect.equal(user.client().attached_buffers, {})
    expect.equal(user.notices, {})
  end,

  ['one client attaches to .devrites files and to no others'] = function()
    local others = { 'README.md', 'AFK', 'answers.batch', 'my.devrites/state.md', 'Cargo.toml' }
    for _, path in ipairs(others) do
      vim.cmd.edit(path)
      assert(vim.bo.filetype ~= 'devrites', path)
    end
    vim.cmd.edit('other://' .. vim.fs.abspath(project.STATE))
    local ours = {}
    for _, name in ipairs({ 'ACTIVE', 'AFK', 'lsp.toml', 'work/seed-swap/spec.md', 'work/seed-swap/answers.batch' }) do
      table.insert(ours, user.open('.devrites/' .. name))
    end
    expect.equal(#vim.lsp.get_clients(), 1)
    expect.equal(vim.fn.sort(vim.tbl_keys(user.client().attached_buffers), 'n'), ours)
  end,

  ['starts for another project on DirChanged, also from a subfolder'] = function()
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    project.expect_resolve(project.BLOCKING, 'Nobody')
    vim.cmd.cd('../expected/src')
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    vim.cmd.enew()
    user.sees_in_statusline('seed-swap: build 1/2, just now, 1 open')
    expect.equal(#vim.lsp.get_clients(), 2)
  end,

  ['looks no further than the top of a Git repository'] = function()
    user.client()
    stop_all()
    vim.fn.mkdir('vendor/.git', 'p')
    vim.cmd.edit('vendor/library.py')
    vim.cmd.cd('vendor')
    vim.cmd.DevritesQuestions()
    user.is_told('WARN', 'no .devrites folder')
    expect.equal(vim.lsp.get_clients({ _uninitialized = true }), {})
    expect.equal(require('devrites').statusline(), '')
  end,

  ['notices a root that is made after start-up'] = function()
    vim.fn.mkdir('../later')
    vim.cmd.cd('../later')
    vim.cmd.enew()
    user.sees_in_statusline('')
    assert(os.rename('../expected/.devrites', '.devrites'))
    vim.cmd.doautocmd('FocusGained')
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
  end,

  ['runs no program in a repository with no root and no other worktree'] = function()
    user.client()
    vim.fn.mkdir('../plain', 'p')
    project.git('init', '../plain')
    local commands = spy_on_programs()
    vim.cmd.enew()
    vim.cmd.cd('../plain')
    vim.cmd.edit('notes.txt')
    vim.cmd.doautocmd('FocusGained')
    expect.equal({ commands, require('devrites').statusline() }, { {}, '' })
  end,

  ['does not wait for the program that looks into other worktrees'] = function()
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    add_plain_worktrees()
    assert(os.rename('../expected/.devrites', '../linked/.devrites'))
    -- This one goes on only once Neovim has.
    local hold = vim.fs.abspath('hold')
    project.write(hold, '')
    local script = ('while [ -e %s ]; do sleep 0.05; done; exec devrites-lsp "$@"'):format(hold)
    vim.lsp.config('devrites', { cmd = { 'sh', '-c', script, 'sh' } })
    vim.cmd.enew()
    vim.cmd.cd('../plain')
    assert(os.remove(hold))
    user.sees_in_statusline('1 waiting elsewhere')
  end,

  ['notices a root that is made later in another worktree'] = function()
    user.client()
    add_plain_worktrees()
    vim.cmd.enew()
    vim.cmd.cd('../plain')
    vim.cmd.DevritesQuestions()
    user.is_told('WARN', 'no .devrites folder')
    assert(os.rename('../expected/.devrites', '../linked/.devrites'))
    expect.eventually('the other worktree', function()
      vim.cmd.doautocmd('BufEnter')
      return require('devrites').statusline() == '1 waiting elsewhere'
    end)
  end,

  ["a repository's first other worktree is left to the server that runs"] = function()
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    project.git('init')
    project.git('add', '.')
    project.git('commit', '--message', 'Start')
    project.git('worktree', 'add', '../linked')
    user.open('../linked/' .. project.QUESTIONS)
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open | 1 waiting elsewhere')
    expect.equal(#vim.lsp.get_clients({ _uninitialized = true }), 1)
  end,

  ['a stopped server stays stopped until the picker needs it'] = function()
    user.client()
    stop_all()
    vim.cmd.edit('other.py')
    expect.equal(vim.lsp.get_clients({ _uninitialized = true }), {})
    vim.cmd.DevritesQuestions()
    expect.equal(#user.pick(nil), 2)
  end,

  ['starts nothing unless enabled'] = function()
    user.client()
    vim.lsp.enable('devrites', false)
    stop_all()
    vim.cmd.cd('src')
    vim.cmd.DevritesQuestions()
    user.is_told('WARN', "vim.lsp.enable('devrites')")
    expect.equal(vim.lsp.get_clients({ _uninitialized = true }), {})
    expect.contains(health(), 'ERROR the configuration is not enabled')
  end,

  ['a missing server gets one notice, and advice from checkhealth'] = function()
    vim.lsp.config('devrites', { cmd = { 'no-such-server' } })
    vim.cmd.enew()
    vim.cmd.cd('../expected')
    vim.cmd.cd('src')
    user.is_told('WARN', 'cannot find no-such-server')
    expect.equal(user.notices, {})
    expect.contains(health(), 'cargo install')
  end,

  ['checkhealth finds a working set-up sound'] = function()
    user.sees_in_statusline('seed-swap: build, waiting for you, 2 open')
    local report = health()
    expect.contains(report, 'OK devrites-lsp ')
    expect.contains(report, '(workspaces: 1)')
    assert(not report:find('ERROR') and not report:find('WARNING'), report)
  end,

  ['an older Neovim gets one notice, and no error'] = function()
    user.client()
    stop_all()
    vim.g.loaded_devrites = nil
    vim.api.nvim_del_user_command('DevritesQuestions')
    local has = vim.fn.has
    vim.fn.has = function(feature)
      return feature == 'nvim-0.11.2' and 0 or has(feature)
    end
    vim.cmd.runtime('plugin/devrites.lua')
    user.is_told('WARN', 'Neovim 0.11.2 or later is needed')
    expect.equal({ vim.fn.exists(':DevritesQuestions'), require('devrites').statusline() }, { 0, '' })
  end,

  ['the help opens, and its tags are current'] = function()
    vim.cmd.help(':DevritesQuestions')
    local page = vim.api.nvim_buf_get_name(0)
    project.write('doc/devrites.txt', project.read(page))
    vim.cmd.helptags('doc')
    expect.equal(project.read(vim.fs.dirname(page) .. '/tags'), project.read('doc/tags'))
  end,
}
