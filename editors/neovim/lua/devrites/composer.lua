-- Writing a text of several lines in a buffer, as for a commit message: it counts once it is saved and closed.

local display = require('devrites.display')

local M = {}

local HINT = ':wq records this text. :q! or an empty text records nothing.'
local EXIT_TIMEOUT_MS = 30000

local namespace = vim.api.nvim_create_namespace('devrites.composer')

---@class devrites.Composition
---@field path string The file to write in.
---@field text string What the buffer starts with.
---@field context string[] What to show below the text.
---@field on_save fun(text: string)
---@field on_finish fun(text: string, on_done: fun()) Neovim does not exit before `on_done` is called.

---Shows `context` as virtual lines. Comment lines would have to be stripped, and with them the user's own headings.
---@param bufnr integer
---@param context string[]
local function show_context(bufnr, context)
  local width = math.max(vim.api.nvim_win_get_width(0) - 8, 20)
  local lines = { { { '', 'Comment' } } }
  for _, paragraph in ipairs(vim.list_extend({ HINT, '' }, context)) do
    for _, line in ipairs(display.wrap(paragraph, width)) do
      table.insert(lines, { { line, 'Comment' } })
    end
  end
  vim.api.nvim_buf_set_extmark(bufnr, namespace, vim.api.nvim_buf_line_count(bufnr) - 1, 0, {
    id = 1,
    virt_lines = lines,
  })
end

---@param bufnr integer
---@param composition devrites.Composition
local function follow(bufnr, composition)
  local group = vim.api.nvim_create_augroup('devrites.composer.' .. bufnr, {})
  ---What the user last saved, unless the buffer has been closed with later edits.
  ---@type string?
  local saved
  local is_finished, is_done = false, false

  local function on_done()
    is_done = true
    vim.api.nvim_del_augroup_by_id(group)
  end
  local function finish()
    if is_finished then
      return
    end
    is_finished = true
    if saved and vim.trim(saved) ~= '' then
      composition.on_finish(saved, on_done)
    else
      on_done()
      display.inform('nothing is recorded')
    end
  end

  -- On its way out, Neovim would stop the server before that had the text.
  local function finish_and_wait()
    finish()
    vim.wait(EXIT_TIMEOUT_MS, function()
      return is_done
    end)
  end

  ---@param event string|string[]
  ---@param callback fun()
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, { group = group, buffer = bufnr, callback = callback })
  end
  on({ 'TextChanged', 'TextChangedI' }, function()
    show_context(bufnr, composition.context)
  end)
  on('BufWritePost', function()
    saved = table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, true), '\n')
    composition.on_save(saved)
  end)
  on('BufUnload', function()
    saved = not vim.bo[bufnr].modified and saved or nil
    -- As after `:wqall`. Any other status is that of `:cquit` or of a signal, which record nothing.
    if vim.v.exiting == 0 then
      finish_and_wait()
      return
    end
    vim.schedule(function()
      -- `:edit!` unloads the buffer only to read it again.
      if not vim.api.nvim_buf_is_loaded(bufnr) then
        finish()
      end
    end)
  end)
  vim.api.nvim_create_autocmd('ExitPre', {
    group = group,
    callback = function()
      if not vim.api.nvim_buf_is_loaded(bufnr) then
        finish_and_wait()
      end
    end,
  })
end

---@param composition devrites.Composition
function M.open(composition)
  vim.fn.mkdir(vim.fs.dirname(composition.path), 'p')
  local bufnr = vim.fn.bufadd(composition.path)
  local window = vim.fn.win_findbuf(bufnr)[1]
  if window then
    vim.api.nvim_set_current_win(window)
    return
  end
  vim.cmd(('silent botright sbuffer %d'):format(bufnr))
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, vim.split(composition.text, '\n', { plain = true }))
  -- `ZZ` saves only a modified buffer, and `:q` leaves only one that is not.
  vim.bo[bufnr].modified = composition.text ~= ''
  show_context(bufnr, composition.context)
  follow(bufnr, composition)
end

return M
