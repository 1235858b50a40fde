local expect = require('expect')
local project = require('project')
local user = require('user')

return {
  ['a diagnostic appears while typing, and its fix clears it'] = function()
    local state = user.open(project.STATE, '| phase |')
    vim.api.nvim_set_current_line('| phase | biuld |')
    local diagnostic = user.sees_diagnostic(state, 'invalid-phase')
    expect.equal({ diagnostic.source, diagnostic.col, diagnostic.end_col }, { 'devrites', 10, 15 })
    user.code_action('build')
    expect.eventually('no diagnostic', function()
      return not user.diagnostic(state, 'invalid-phase')
    end)
    expect.equal(vim.api.nvim_get_current_line(), '| phase | build |')
  end,

  ['a closed file gets a diagnostic when the agent breaks it'] = function()
    user.settle()
    project.write('.devrites/work/seed-swap/plan.md', '# Plan\n')
    expect.equal(vim.fs.basename(vim.fn.bufname(user.sees_diagnostic(nil, 'stub-section').bufnr)), 'plan.md')
  end,

  ['the gate setting turns a gate finding into an error'] = function()
    local function sees_severity(severity)
      expect.eventually('the severity ' .. severity, function()
        return #vim.diagnostic.get(0, { severity = severity }) == 1
      end)
    end
    user.open(project.QUESTIONS)
    sees_severity('WARN')
    vim.lsp.config('devrites', { settings = { devrites = { gate = true } } })
    vim.cmd.cd('../expected')
    user.open(project.QUESTIONS)
    sees_severity('ERROR')
  end,
}
