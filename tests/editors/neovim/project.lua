-- The copy of examples/paused that a case runs in, as the agent sees it.

local expect = require('expect')

local M = {
  QUESTIONS = '.devrites/work/seed-swap/questions.md',
  STATE = '.devrites/work/seed-swap/state.md',
  BLOCKING = 'q-2026-03-05-001',
  ADVISORY = 'q-2026-03-05-002',
  NEW = 'q-2026-03-05-003',
}

-- The harness keeps a twin of the project here.
local EXPECTED = '../expected/'

function M.read(path)
  local file = assert(io.open(path, 'rb'))
  local bytes = file:read('*a')
  file:close()
  return bytes
end

function M.write(path, bytes)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  local file = assert(io.open(path, 'wb'))
  file:write(bytes)
  file:close()
end

local function replaced(text, old, new)
  local first, last = text:find(old, 1, true)
  assert(first, 'no ' .. old)
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

-- The server never finds the file empty, which would end a pause and begin it anew.
function M.write_in_one_step(path, bytes)
  M.write('../staged', bytes)
  assert(os.rename('../staged', path))
end

-- Changes a file from outside.
function M.edit(path, old, new)
  M.write_in_one_step(path, replaced(M.read(path), old, new))
end

function M.git(...)
  local command = { 'git', '-c', 'user.name=test', '-c', 'user.email=test', ... }
  local result = vim.system(command, { env = { GIT_CONFIG_GLOBAL = '/dev/null' } }):wait()
  assert(result.code == 0, result.stderr)
end

function M.expect_replaced(path, old, new)
  M.write(EXPECTED .. path, replaced(M.read(EXPECTED .. path), old, new))
end

-- Changes the expected files as a person's `devrites-lsp resolve` would.
function M.expect_resolve(...)
  local result = vim.system({ 'devrites-lsp', 'resolve', '--human', ... }, { cwd = EXPECTED }):wait()
  assert(result.code == 0, result.stderr)
end

function M.assert_files()
  for _, path in ipairs({ M.QUESTIONS, M.STATE }) do
    expect.equal(M.read(path), M.read(EXPECTED .. path))
  end
end

-- Changes a file from outside, and the expected file alike.
function M.rewrite(path, change)
  for _, copy in ipairs({ path, EXPECTED .. path }) do
    M.write_in_one_step(copy, (change(M.read(copy))))
  end
end

function M.replace(path, old, new)
  M.rewrite(path, function(text)
    return replaced(text, old, new)
  end)
end

-- Replaces text from outside, and leaves the file's time as it was, as when two writes share a tick of the file clock.
function M.replace_within_one_tick(path, old, new)
  M.expect_replaced(path, old, new)
  M.write('../staged', M.read(EXPECTED .. path))
  expect.equal(os.execute(('touch -r %s ../staged && mv ../staged %s'):format(path, path)), 0)
end

-- Makes it look as if nothing in the workspace had been written since `time`, as `touch -d` reads it.
function M.backdate(time)
  local command = { 'find', '.devrites/work/seed-swap', '-exec', 'touch', '-d', time, '{}', '+' }
  expect.equal(vim.system(command):wait().code, 0)
end

function M.ask(question)
  M.rewrite(M.QUESTIONS, function(text)
    return ('%s\n## %s\nstatus: open\ngate: blocking\nquestion: %s\n'):format(text, M.NEW, question)
  end)
end

function M.pause_on_new(question)
  M.ask(question)
  M.replace(M.STATE, '| question_id | ' .. M.BLOCKING, '| question_id | ' .. M.NEW)
end

return M
