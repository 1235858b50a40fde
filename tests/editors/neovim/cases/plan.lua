local expect = require('expect')
local project = require('project')
local user = require('user')

local FOLDER = '.devrites/work/seed-swap/'

local function open(command, text)
  vim.cmd(command)
  expect.eventually(text, function()
    return user.text_of(vim.api.nvim_get_current_buf()):find(text, 1, true)
  end)
  return vim.api.nvim_get_current_buf()
end

local function expect_jump(from, file, text)
  vim.fn.cursor(1, 1)
  user.go_to(from)
  user.press('<CR>')
  expect.equal(vim.fs.basename(vim.fn.bufname()), file)
  expect.contains(vim.api.nvim_get_current_line(), text)
  vim.cmd.wincmd('p')
end

local function sees_hint(bufnr, text)
  expect.eventually(text, function()
    for _, found in ipairs(vim.lsp.inlay_hint.get({ bufnr = bufnr })) do
      if vim.startswith(found.inlay_hint.label[1].value, text) then
        return true
      end
    end
  end)
end

return {
  [':DevritesPlan draws the active workspace, and Enter goes to a slice or a question'] = function()
    open('DevritesPlan', '1 of 2 slices built')
    expect_jump('Let holds lapse', 'tasks.md', '## SLICE-002')
    expect_jump('for AC-001', 'tasks.md', '## SLICE-001')
    expect_jump('q-2026-03-05-001', 'questions.md', '## q-2026-03-05-001')
    user.press('q')
    expect.equal(#vim.api.nvim_list_wins(), 1)
  end,

  ['the plan follows the disk, and the cursor stays'] = function()
    local page = open('DevritesPlan seed-swap', 'Let holds lapse')
    user.go_to('SLICE-002')
    local cursor = vim.api.nvim_win_get_cursor(0)
    project.edit(FOLDER .. 'tasks.md', 'Let holds lapse', 'Let holds end')
    user.sees_text(page, 'Let holds end')
    expect.equal(vim.api.nvim_win_get_cursor(0), cursor)
    expect.equal(open('DevritesPlan', 'Let holds end'), page)
  end,

  [':DevritesTrace leads to a criterion and to its gate'] = function()
    user.open(FOLDER .. 'tasks.md', 'AC-001')
    open('DevritesTrace', '3 criteria')
    expect_jump('Reserving a free', 'spec.md', 'AC-001: Reserving a free')
    expect_jump('AC-002', 'spec.md', 'AC-002: Reserving a held')
    vim.fn.search([[gate \zsAC-002]])
    user.press('<CR>')
    expect.equal(vim.fs.basename(vim.fn.bufname()), 'gates.md')
  end,

  ['a workspace that does not exist opens no window'] = function()
    vim.cmd('DevritesPlan nothing')
    user.is_told('INFO', 'there is no workspace nothing')
    expect.equal(#vim.api.nvim_list_wins(), 1)
  end,

  ['inlay hints give the state and the proof, and follow other files'] = function()
    sees_hint(user.open(FOLDER .. 'spec.md', 'AC-001'), '✗ unproven')
    local tasks = user.open(FOLDER .. 'tasks.md', 'AC-001')
    sees_hint(tasks, '◐ building')
    project.edit(FOLDER .. 'state.md', '| active_slice | SLICE-002 |', '| active_slice | none |')
    sees_hint(tasks, '○ ready')
  end,
}
