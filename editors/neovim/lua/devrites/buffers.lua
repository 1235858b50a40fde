-- Keeping the buffers of `.devrites` files in step with the disk, which the agent and the server write.

local files = require('devrites.files')
local root = require('devrites.root')

local M = {}

---The files that a command rewrites.
local REWRITTEN = { 'questions.md', 'state.md' }

---The loaded buffers of `.devrites` files.
---@return integer[]
local function loaded()
  return vim.tbl_filter(function(bufnr)
    local is_file = vim.api.nvim_buf_is_loaded(bufnr) and vim.bo[bufnr].buftype == ''
    return is_file and root.of_file(vim.api.nvim_buf_get_name(bufnr)) ~= nil
  end, vim.api.nvim_list_bufs())
end

---@param bufnr integer
---@return string
function M.path_of(bufnr)
  return root.real(vim.api.nvim_buf_get_name(bufnr))
end

---The modified buffers among the files that a command rewrites.
---@param workspace string
---@return integer[]
function M.modified_in(workspace)
  return vim.tbl_filter(function(bufnr)
    local path = M.path_of(bufnr)
    local is_rewritten = vim.fs.dirname(path) == workspace and vim.list_contains(REWRITTEN, vim.fs.basename(path))
    return is_rewritten and vim.bo[bufnr].modified
  end, loaded())
end

---Has Neovim reload the buffer if the file's time has changed. Unlike `:edit`, this leaves the language client attached.
---@param bufnr integer
local function check_time(bufnr)
  local options = vim.bo[bufnr]
  local autoread = options.autoread
  local hook = vim.api.nvim_create_autocmd('FileChangedShell', {
    buffer = bufnr,
    callback = function()
      -- Unlike "reload", this detects the BOM and line endings anew.
      vim.v.fcs_choice = 'edit'
    end,
  })
  -- With 'autoread' the hook would not be asked.
  options.autoread = false
  vim.cmd(('silent! checktime %d'):format(bufnr))
  options.autoread = autoread
  vim.api.nvim_del_autocmd(hook)
end

---Gives the buffer its file's text, whatever it holds now. That of a deleted file is left as it is.
---@param bufnr integer
function M.reload(bufnr)
  local path, options = M.path_of(bufnr), vim.bo[bufnr]
  if vim.fn.filereadable(path) == 0 then
    return
  end
  check_time(bufnr)
  -- `:checktime` misses a write in the same tick of the file clock as the last, such as an answer right after a save.
  -- The next `:write` would then erase that answer with no warning. So the text itself is compared too.
  local bytes = files.read(path)
  local is_comparable = options.modified or options.fileencoding == '' or options.fileencoding == 'utf-8'
  if not bytes or not is_comparable then
    return
  end
  if files.normalize(bytes) ~= files.normalize(files.text_of(bufnr)) then
    local modifiable, readonly = options.modifiable, options.readonly
    options.modifiable, options.readonly = true, false
    files.put(bufnr, bytes)
    options.modifiable, options.readonly = modifiable, readonly
    options.modified = false
  elseif options.modified then
    options.modified = false
  end
end

---Reloads each buffer that has no unsaved edits and whose file has changed.
---@param uri? string Only the buffer of this file.
function M.reload_clean(uri)
  for _, bufnr in ipairs(loaded()) do
    local is_meant = not uri or uri == vim.uri_from_bufnr(bufnr)
    if is_meant and not vim.bo[bufnr].modified then
      M.reload(bufnr)
    end
  end
end

---@param bufnr integer
---@param overwrite boolean Whether to skip Neovim's prompt about a file that has changed since it was read.
---@param bytes? string What to put into the buffer first.
---@return string? cause Why it is not saved.
function M.save(bufnr, overwrite, bytes)
  local path = M.path_of(bufnr)
  -- `:write!` would override these two as well.
  if vim.bo[bufnr].readonly or (vim.uv.fs_stat(path) and vim.fn.filewritable(path) == 0) then
    return 'it is read-only'
  end
  local is_saved, cause = pcall(function()
    if bytes then
      files.put(bufnr, bytes)
    end
    vim.api.nvim_buf_call(bufnr, function()
      vim.cmd.write({ bang = overwrite, mods = { silent = true } })
    end)
  end)
  if not is_saved or vim.bo[bufnr].modified then
    return tostring(cause):match('E%d+:[^\n]*') or 'save it and try again'
  end
end

---Shows the buffer beside `bytes`, its file's text, in a new tab page. The cursor is in the buffer.
---@param bufnr integer
---@param bytes string
function M.compare(bufnr, bytes)
  local on_disk = vim.api.nvim_create_buf(false, true)
  files.put(on_disk, bytes)
  vim.api.nvim_buf_set_name(on_disk, ('devrites://%d/%s on disk'):format(on_disk, vim.fs.basename(M.path_of(bufnr))))
  vim.bo[on_disk].bufhidden = 'wipe'
  vim.bo[on_disk].syntax = 'markdown'
  vim.bo[on_disk].modifiable = false
  vim.cmd(('tab sbuffer %d | diffthis'):format(on_disk))
  vim.cmd(('rightbelow vertical sbuffer %d | diffthis'):format(bufnr))
end

return M
