-- Keeping the buffers of `.devrites` files in step with the disk, which the agent and the server write.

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
local function path_of(bufnr)
  return root.real(vim.api.nvim_buf_get_name(bufnr))
end

---Changes whenever the buffer's file is written or replaced.
---@param bufnr integer
---@return string
local function disk_stamp(bufnr)
  local stat = vim.uv.fs_stat(vim.api.nvim_buf_get_name(bufnr))
  return stat and table.concat({ stat.ino, stat.size, stat.mtime.sec, stat.mtime.nsec }, ' ') or 'absent'
end

---@param bufnr integer
local function note_in_step(bufnr)
  vim.b[bufnr].devrites_disk_stamp = disk_stamp(bufnr)
end

---Also true of a buffer that was edited before tracking began, since nothing is known of it.
---@param bufnr integer
---@return boolean
local function is_behind(bufnr)
  return vim.b[bufnr].devrites_disk_stamp ~= disk_stamp(bufnr)
end

---Starts to remember which version of its file each buffer holds. Neovim knows, but tells only through a prompt.
function M.track()
  vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufWritePost' }, {
    group = vim.api.nvim_create_augroup('devrites.buffers', {}),
    pattern = '*/.devrites/*',
    callback = function(event)
      -- `:write other.md` leaves the buffer's own file as it was.
      if root.real(event.match) == path_of(event.buf) then
        note_in_step(event.buf)
      end
    end,
  })
  for _, bufnr in ipairs(loaded()) do
    if not vim.b[bufnr].devrites_disk_stamp and not vim.bo[bufnr].modified then
      note_in_step(bufnr)
    end
  end
end

---Reloads as `:edit` does, detecting the BOM and line endings anew, but with the language client still attached.
---@param bufnr integer
local function reload(bufnr)
  local options = vim.bo[bufnr]
  local autoread = options.autoread
  local hook = vim.api.nvim_create_autocmd('FileChangedShell', {
    buffer = bufnr,
    callback = function()
      vim.v.fcs_choice = 'edit'
    end,
  })
  -- With 'autoread' the hook would not be asked.
  options.autoread = false
  vim.cmd(('silent! checktime %d'):format(bufnr))
  options.autoread = autoread
  vim.api.nvim_del_autocmd(hook)
end

---Reloads each buffer that has no unsaved edits and whose file has changed. That of a deleted file keeps its text.
---@param uri? string Only the buffer of this file.
function M.reload_clean(uri)
  for _, bufnr in ipairs(loaded()) do
    local is_meant = not uri or uri == vim.uri_from_bufnr(bufnr)
    if is_meant and not vim.bo[bufnr].modified and is_behind(bufnr) and vim.fn.filereadable(path_of(bufnr)) == 1 then
      reload(bufnr)
    end
  end
end

---Saves the edited buffers among the files that a command rewrites, or none of them if one is behind the disk.
---@param workspace string
---@return string? obstacle
function M.save_for_command(workspace)
  local edited = vim.tbl_filter(function(bufnr)
    local path = path_of(bufnr)
    local is_rewritten = vim.fs.dirname(path) == workspace and vim.list_contains(REWRITTEN, vim.fs.basename(path))
    return is_rewritten and vim.bo[bufnr].modified
  end, loaded())
  local conflicted = vim.iter(edited):find(is_behind)
  if conflicted then
    local name = vim.fs.basename(path_of(conflicted))
    return name .. ' has unsaved edits and has also changed on disk; copy your edits, reload it (:edit!) and try again'
  end
  for _, bufnr in ipairs(edited) do
    local _, cause = pcall(vim.api.nvim_buf_call, bufnr, function()
      vim.cmd('silent update')
    end)
    if vim.bo[bufnr].modified then
      local reason = tostring(cause):match('E%d+:[^\n]*') or 'save it and try again'
      return ('cannot save %s: %s'):format(vim.fs.basename(path_of(bufnr)), reason)
    end
  end
end

return M
