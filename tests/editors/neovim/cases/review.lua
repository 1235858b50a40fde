local expect = require('expect')
local project = require('project')
local user = require('user')

local DECISIONS = '.devrites/work/seed-swap/decisions.md'
local CONTEXT = 'SLICE-002 (not built): Let holds lapse'

local function unreviewed()
  local result = vim.system({ 'devrites-lsp', 'review', '--format', 'json' }):wait()
  return vim.tbl_map(function(item)
    return item.id
  end, vim.json.decode(result.stdout).items)
end

local function start_review()
  vim.cmd.DevritesReview()
  user.sees_text(0, '1 of 3  seed-swap/q-2026-03-02-001')
end

return {
  ['a review agrees, takes back, skips and changes'] = function()
    start_review()
    expect.contains(user.text_of(0), CONTEXT)
    user.press('a')
    user.sees_text(0, '2 of 3  seed-swap/ASM-001')
    expect.equal(unreviewed(), { 'ASM-001', 'DEC-002' })
    user.press('u')
    user.sees_text(0, '1 of 3')
    user.press('ss')
    user.sees_text(0, '3 of 3  seed-swap/DEC-002')
    user.press('c')
    expect.contains(user.type('A nightly job').prompt, 'In place of DEC-002')
    user.sees_text(0, '2 left for your next review')
    expect.contains(project.read(project.QUESTIONS), 'impact: DEC-002\n')
    expect.equal(unreviewed(), { 'q-2026-03-02-001', 'ASM-001' })
    user.press('q')
    expect.equal({ vim.fn.tabpagenr('$'), vim.fn.expand('%') }, { 1, 'src/main.py' })
  end,

  ['a key that comes before the next decision is shown does not agree to it'] = function()
    start_review()
    user.press('aa')
    user.sees_text(0, '2 of 3')
    user.settle()
    expect.equal(unreviewed(), { 'ASM-001', 'DEC-002' })
  end,

  ['an entry that is reworded on the screen is shown again, and not agreed to'] = function()
    start_review()
    user.press('s')
    project.edit('.devrites/work/seed-swap/assumptions.md', 'one terminal', 'two terminals')
    user.press('a')
    user.is_told('ERROR', 'reworded')
    user.sees_text(0, 'two terminals')
    expect.equal(#unreviewed(), 3)
  end,

  ['an entry is agreed to and changed by code actions, and the change is marked as dealt with'] = function()
    user.open(DECISIONS, 'DEC-002')
    expect.equal(#user.code_action('Agree'), 2)
    user.is_told('INFO', 'you have agreed to DEC-002')
    expect.equal(#user.code_action('Change answer'), 1)
    user.type('A nightly job')
    user.is_told('INFO', 'changed seed-swap')
    expect.contains(project.read(project.QUESTIONS), '\nanswer: A nightly job\n')
    local questions = user.open(project.QUESTIONS, project.NEW)
    user.sees_diagnostic(questions, 'unapplied-answer')
    user.code_action('Mark as dealt with')
    expect.eventually('the end of the warning', function()
      return not user.diagnostic(questions, 'unapplied-answer')
    end)
  end,

  ['the list, the prompt and the buffer say what the ids in a question stand for'] = function()
    local _, title = user.from_picker(project.BLOCKING, 'Type an answer')
    expect.contains(title, CONTEXT)
    expect.contains(user.type('').prompt, CONTEXT)
    user.sees_answer_buffer()
    expect.contains(vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })), CONTEXT)
  end,
}
