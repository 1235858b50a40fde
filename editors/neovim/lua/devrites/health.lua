-- `:checkhealth devrites`.

local client = require('devrites.client')
local status = require('devrites.status')
local watchdog = require('devrites.watchdog')

local M = {}

local OLDEST_NEOVIM = '0.11.2'
local VERSION_TIMEOUT_MS = 10000

local function check_program()
  local program = client.program()
  if not program then
    vim.health.info('`cmd` is a function, so the program is not checked')
    return
  end
  if not client.is_installed() then
    vim.health.error(('cannot find `%s`'):format(program), {
      'Install it: run `cargo install --locked --path .` in a checkout of devrites-lsp.',
      "Or name it: `vim.lsp.config('devrites', { cmd = { '/path/to/devrites-lsp' } })`.",
    })
    return
  end
  local path = vim.fn.exepath(program)
  local result = vim.system({ path, '--version' }, { text = true }):wait(VERSION_TIMEOUT_MS)
  if result.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout or ''), path))
  else
    vim.health.error(('`%s --version` exits with %d: %s'):format(path, result.code, vim.trim(result.stderr or '')))
  end
end

local function check_configuration()
  if vim.lsp.is_enabled(client.NAME) then
    vim.health.ok('the configuration is enabled')
  else
    vim.health.error('the configuration is not enabled', "Call `vim.lsp.enable('devrites')` at start-up.")
  end
end

local function check_projects()
  local project, is_served = client.find_current_project(), false
  for _, running in ipairs(client.all()) do
    is_served = is_served or client.serves(running, project)
    if watchdog.is_silent(running) then
      vim.health.error(('the server for %s does not answer'):format(running.root_dir), {
        ('End it with `:lua vim.lsp.get_client_by_id(%d):stop(true)`.'):format(running.id),
        '`:DevritesQuestions` then starts another.',
      })
    else
      local count = vim.tbl_count(status.of(running).workspaces)
      vim.health.ok(('serving %s (workspaces: %d)'):format(running.root_dir, count))
    end
  end
  if not project then
    vim.health.info('there is no .devrites folder at or above the working directory')
  elseif not is_served then
    vim.health.warn('no server runs for ' .. project, {
      '`:DevritesQuestions` starts it.',
      'Its errors are logged in ' .. vim.lsp.log.get_filename(),
    })
  end
end

function M.check()
  vim.health.start('devrites')
  if vim.fn.has('nvim-' .. OLDEST_NEOVIM) == 0 then
    vim.health.error(('Neovim %s or later is needed'):format(OLDEST_NEOVIM))
    return
  end
  check_program()
  check_configuration()
  check_projects()
end

return M
