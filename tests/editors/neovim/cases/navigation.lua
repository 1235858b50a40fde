local expect = require('expect')
local user = require('user')

local TASKS = '.devrites/work/seed-swap/tasks.md'

return {
  ['go to definition leads from AC-001 to the spec'] = function()
    local tasks = user.open(TASKS, 'AC-001')
    vim.lsp.buf.definition()
    expect.eventually('the jump', function()
      return vim.api.nvim_get_current_buf() ~= tasks
    end)
    expect.equal(vim.fs.basename(vim.fn.bufname()), 'spec.md')
    expect.contains(vim.api.nvim_get_current_line():sub(vim.fn.col('.')), 'AC-001: Reserving a free packet')
  end,

  ['hover on AC-001 shows its definition and the slice that covers it'] = function()
    user.open(TASKS, 'AC-001')
    local text = user.hover()
    expect.contains(text, 'Reserving a free packet records the member and the date')
    expect.contains(text, 'SLICE-001')
  end,
}
