-- A server that hangs or dies, and comes back.

local expect = require('expect')
local project = require('project')
local user = require('user')

local SOUND = 'seed-swap: build, waiting for you, 2 open'
local SILENT = 'DevRites: the server does not answer'

-- Sends a signal to the one program that this Neovim has started.
local function signal_server(signal)
  local children = vim.api.nvim_get_proc_children(vim.fn.getpid())
  expect.equal(#children, 1)
  assert(vim.uv.kill(children[1], signal))
  return children[1]
end

-- Gives the function that lets the server go on.
local function freeze()
  user.sees_in_statusline(SOUND)
  local pid = signal_server('sigstop')
  local function thaw()
    vim.uv.kill(pid, 'sigcont')
  end
  -- A case that fails must not leave the process behind.
  vim.api.nvim_create_autocmd('ExitPre', { callback = thaw })
  vim.api.nvim_create_autocmd('VimLeave', { callback = thaw })
  return thaw
end

local function sees_the_hang()
  user.is_told('WARN', 'the server does not answer')
  user.sees_in_statusline(SILENT)
end

local function sees_the_return()
  user.is_told('INFO', 'the server answers again')
  user.sees_in_statusline(SOUND)
end

return {
  ['a list that gets no reply is said, and does not open when the reply comes'] = function()
    local thaw = freeze()
    vim.cmd.DevritesQuestions()
    sees_the_hang()
    vim.cmd.DevritesQuestions()
    user.is_told('WARN', 'the server does not answer')
    thaw()
    sees_the_return()
    user.settle()
    -- Only the list that was asked for last.
    user.pick(nil)
    expect.equal({ user.dialog_count(), user.notices }, { 0, {} })
  end,

  ['a hang is said though the user asks for nothing'] = function()
    local thaw = freeze()
    sees_the_hang()
    vim.cmd('checkhealth devrites')
    user.sees_text(0, 'does not answer')
    vim.cmd.tabclose()
    thaw()
    sees_the_return()
  end,

  ['an answer that meets a hang is recorded and told when the server goes on'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.sees_prompt()
    local thaw = freeze()
    user.type('By lot')
    sees_the_hang()
    thaw()
    user.is_told('INFO', 'the server answers again')
    user.is_told('INFO', 'answered seed-swap')
    project.expect_resolve(project.BLOCKING, 'By lot')
    project.assert_files()
  end,

  ['a server that hangs as it starts is said'] = function()
    user.stop_server()
    local hold = vim.fs.abspath('hold')
    project.write(hold, '')
    local script = ('while [ -e %s ]; do sleep 0.05; done; exec devrites-lsp'):format(hold)
    vim.lsp.config('devrites', { cmd = { 'sh', '-c', script } })
    vim.cmd.cd('src')
    sees_the_hang()
    assert(os.remove(hold))
    sees_the_return()
  end,

  ['a hung server that was told to stop does not stand in the way of the next'] = function()
    user.open(project.QUESTIONS)
    freeze()
    user.client():stop()
    vim.cmd.DevritesQuestions()
    expect.equal(#user.pick(nil), 2)
    expect.equal(user.notices, {})
  end,

  ["a dead server's diagnostics go when the next one is there"] = function()
    expect.eventually('a diagnostic in a file that is not open', function()
      return user.diagnostic(nil, 'open-question')
    end)
    signal_server('sigkill')
    user.is_told('WARN', 'quit with exit code')
    for _, id in ipairs({ project.BLOCKING, project.ADVISORY }) do
      vim.fn.system({ 'devrites-lsp', 'resolve', '--drop', id })
    end
    vim.cmd.DevritesQuestions()
    expect.equal(select(2, user.pick(nil)), 'No agent needs you:')
    expect.eventually('no such diagnostic', function()
      return not user.diagnostic(nil, 'open-question')
    end)
  end,
}
