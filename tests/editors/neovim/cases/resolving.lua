local expect = require('expect')
local project = require('project')
local user = require('user')

local function assert_reloaded(bufnr, path)
  expect.equal(user.text_of(bufnr), project.read(path))
  expect.equal(vim.bo[bufnr].modified, false)
end

return {
  ['resolves one question and drops another, leaving both buffers reloaded'] = function()
    local state, questions = user.open(project.STATE), user.open(project.QUESTIONS, project.BLOCKING)
    user.code_action('Resolve question')
    expect.contains(user.type('The oldest member 🌱 gets 100% of $1').prompt, project.BLOCKING)
    user.is_told('INFO', 'Next: /rite-build')
    user.go_to(project.ADVISORY)
    user.code_action('Drop question')
    user.type('Not in this slice')
    user.is_told('INFO', project.ADVISORY)

    project.expect_resolve(project.BLOCKING, 'The oldest member 🌱 gets 100% of $1')
    project.expect_resolve('--drop', project.ADVISORY, 'Not in this slice')
    project.assert_files()
    expect.contains(
      project.read(project.QUESTIONS),
      '\nanswer: The oldest member 🌱 gets 100% of $1\nanswered_by: human\n'
    )
    expect.contains(project.read(project.QUESTIONS), project.ADVISORY .. '\nstatus: dropped\n')
    expect.contains(project.read(project.STATE), '| status | running |')
    assert_reloaded(state, project.STATE)
    assert_reloaded(questions, project.QUESTIONS)
  end,

  ['resolves with an option from the pause, with no prompt'] = function()
    user.open(project.STATE, 'question_id')
    user.code_action('Resolve with "The member who was last refused"')
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.BLOCKING, 'The member who was last refused')
    project.assert_files()
  end,

  ['a code lens prompts too, and goes with its question'] = function()
    local function lenses()
      local params = { textDocument = vim.lsp.util.make_text_document_params() }
      return user.client():request_sync('textDocument/codeLens', params, expect.PATIENCE_MS).result
    end
    user.open(project.QUESTIONS)
    expect.equal(#lenses(), 4)
    user.client():exec_cmd(lenses()[1].command)
    user.type('By lot')
    user.is_told('INFO', 'answered seed-swap ' .. project.BLOCKING)
    expect.equal(#lenses(), 2)
  end,

  ['a blank reason drops, and says which question still holds the pause'] = function()
    user.from_picker(project.ADVISORY, 'Drop')
    user.type('')
    user.is_told('INFO', 'Next: :DevritesQuestions')
    expect.contains(vim.fn.execute('messages'), project.BLOCKING .. ' still holds the pause')
    project.expect_resolve('--drop', project.ADVISORY)
    project.assert_files()
  end,

  ['the result takes one line, and :messages has the whole of it'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.type('By lot')
    local result = user.is_told('INFO', 'Next: /rite-build')
    assert(vim.fn.strdisplaywidth(result) <= vim.v.echospace and not result:find('\n'), result)
    expect.contains(vim.fn.execute('messages'), 'Recorded: "By lot"')
    expect.contains(vim.fn.execute('messages'), '/rite-plan repair comes first')
  end,

  ['Escape at any step saves and writes nothing'] = function()
    user.open(project.QUESTIONS)
    vim.fn.append(1, 'An unsaved note.')
    vim.cmd.DevritesQuestions()
    user.pick(nil)
    user.from_picker(project.BLOCKING, nil)
    for _, action in ipairs({ 'Type an answer', 'Drop' }) do
      user.from_picker(project.BLOCKING, action)
      user.type(nil)
    end
    user.settle()
    project.assert_files()
    expect.equal({ vim.bo.modified, user.notices }, { true, {} })
  end,

  ['the edits of both files are saved with the answer, and no others'] = function()
    local plan = user.open('.devrites/work/seed-swap/plan.md')
    vim.fn.append(1, 'Unsaved.')
    for path, title in pairs({ [project.STATE] = '# State\n', [project.QUESTIONS] = '# Questions\n' }) do
      user.open(path)
      vim.fn.append(1, 'A note.')
      project.expect_replaced(path, title, title .. 'A note.\n')
    end
    user.from_picker(project.BLOCKING, 'Whoever asks first')
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.BLOCKING, 'Whoever asks first')
    project.assert_files()
    expect.equal(vim.bo[plan].modified, true)
  end,

  ['saves edits made after a reload or an earlier save'] = function()
    local questions = user.open(project.QUESTIONS)
    project.ask('Anything else?')
    expect.eventually('the reload', function()
      return user.text_of(questions):find('Anything else?', 1, true)
    end)
    local function edit_and_drop(note, id)
      vim.fn.append(1, note)
      user.from_picker(id, 'Drop')
      user.type('')
      user.is_told('INFO', 'Next:')
      project.expect_resolve('--drop', id)
    end
    edit_and_drop('Unsaved.', project.ADVISORY)
    vim.fn.append(1, 'Saved.')
    vim.cmd('silent write')
    edit_and_drop('Unsaved again.', project.BLOCKING)
    project.expect_replaced(project.QUESTIONS, '# Questions\n', '# Questions\nUnsaved again.\nSaved.\nUnsaved.\n')
    project.assert_files()
  end,

  ['an answer typed into the file fills the prompt, and no option may replace it'] = function()
    local questions = user.open(project.QUESTIONS, project.BLOCKING)
    user.go_to('answer:')
    vim.api.nvim_set_current_line('answer: By lot')
    expect.equal(user.from_picker(project.BLOCKING, 'Type an answer')[1], 'Type an answer…')
    expect.equal(user.type('By lot, yearly').default, 'By lot')
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.BLOCKING, 'By lot, yearly')
    project.assert_files()
    assert_reloaded(questions, project.QUESTIONS)
  end,

  ['an answer in the file that the prompt did not show is kept as a draft'] = function()
    user.from_picker(project.BLOCKING, 'Type an answer')
    user.sees_prompt()
    project.replace(project.QUESTIONS, 'answer:\n', 'answer: From another window\n')
    user.type('By lot')
    user.is_told('INFO', 'Next:')
    expect.contains(project.read(project.QUESTIONS), '\ndraft: From another window\n')
    expect.contains(project.read(project.QUESTIONS), '\nanswer: By lot\n')
  end,

  ['an answer right after a save is in the buffer, and the next write keeps it'] = function()
    local questions = user.open(project.QUESTIONS, project.BLOCKING)
    vim.fn.append(1, 'A note.')
    vim.cmd('silent write')
    project.expect_replaced(project.QUESTIONS, '# Questions\n', '# Questions\nA note.\n')
    user.code_action('Resolve question')
    user.type('By lot')
    user.is_told('INFO', 'Next:')
    assert_reloaded(questions, project.QUESTIONS)
    vim.cmd('silent write')
    project.expect_resolve(project.BLOCKING, 'By lot')
    project.assert_files()
  end,

  ['text that is typed while the server writes is not reloaded away'] = function()
    local questions = user.open(project.QUESTIONS)
    vim.fn.append(1, 'An unsaved note.')
    local typing
    typing = vim.api.nvim_create_autocmd('LspRequest', {
      callback = function(event)
        local request = event.data.request
        if request.method == 'workspace/executeCommand' and request.type == 'complete' then
          vim.api.nvim_del_autocmd(typing)
          vim.api.nvim_buf_set_lines(questions, 1, 1, true, { 'Typed meanwhile.' })
        end
      end,
    })
    user.from_picker(project.BLOCKING, 'Whoever asks first')
    user.is_told('INFO', 'Next:')
    user.settle()
    expect.contains(user.text_of(questions), 'Typed meanwhile.')
    expect.equal(vim.bo[questions].modified, true)
  end,

  ['keeps a BOM and mixed line endings'] = function()
    for _, path in ipairs({ project.QUESTIONS, project.STATE }) do
      project.rewrite(path, function(text)
        return '\239\187\191' .. text:gsub('\n', '\r\n', 14)
      end)
    end
    local state, questions = user.open(project.STATE), user.open(project.QUESTIONS, project.BLOCKING)
    user.code_action('Resolve question')
    user.type('By lot')
    user.is_told('INFO', 'Next:')
    project.expect_resolve(project.BLOCKING, 'By lot')
    project.assert_files()
    expect.contains(project.read(project.QUESTIONS), '\239\187\191# Questions\r\n')
    expect.contains(
      project.read(project.QUESTIONS),
      'status: answered\r\nslice: SLICE-002\r\ngate: blocking\nquestion: Who'
    )
    for path, bufnr in pairs({ [project.STATE] = state, [project.QUESTIONS] = questions }) do
      expect.equal('\239\187\191' .. user.text_of(bufnr), project.read(path))
      expect.equal({ vim.bo[bufnr].bomb, vim.bo[bufnr].modified }, { true, false })
    end
  end,

  ['works in a project reached through a link with an odd name'] = function()
    assert(vim.uv.fs_symlink('project', '../a 100% é $HOME'))
    user.open('../a 100% é $HOME/' .. project.QUESTIONS, project.BLOCKING)
    vim.fn.append('$', '')
    user.code_action('Resolve with "Whoever')
    user.is_told('INFO', 'Next:')
    assert_reloaded(0, project.QUESTIONS)
    expect.contains(user.text_of(0), 'answer: Whoever asks first')
    expect.equal(#vim.lsp.get_clients(), 1)
  end,

  ['clears the pause of a closed question'] = function()
    project.replace(project.QUESTIONS, 'status: open', 'status: dropped')
    local state = user.open(project.STATE, 'question_id')
    user.code_action('Clear the pause')
    user.is_told('INFO', 'Next:')
    expect.contains(project.read(project.STATE), '| status | running |')
    assert_reloaded(state, project.STATE)
  end,

  ['an option named None is offered first when it is recommended'] = function()
    project.ask('Which cache?\noptions: |\n  1. Redis\n  2. None (Recommended)')
    expect.equal(user.from_picker(project.NEW, 'None')[1], 'None (recommended)')
    user.is_told('INFO', 'Next:')
    expect.contains(project.read(project.QUESTIONS), '\nanswer: None\n')
  end,
}
