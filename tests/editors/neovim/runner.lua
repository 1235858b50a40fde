-- Runs the case CASE_NAME of CASE_FILE once Neovim has started. With no name, lists the file's cases.

local suite = vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2))
package.path = suite .. '/?.lua;' .. package.path

local function load_cases()
  return dofile(vim.env.CASE_FILE)
end

local function run()
  local passed, cause = xpcall(function()
    load_cases()[vim.env.CASE_NAME]()
    assert(not vim.v.errmsg:find('traceback'), vim.v.errmsg)
  end, debug.traceback)
  if not passed then
    io.write(cause, '\nnotices: ', vim.inspect(require('user').notices), '\n')
  end
  vim.cmd(passed and 'qall!' or 'cquit')
end

if vim.env.CASE_NAME then
  vim.api.nvim_create_autocmd('VimEnter', { callback = vim.schedule_wrap(run) })
else
  for name in vim.spairs(load_cases()) do
    io.write(name, '\n')
  end
end
