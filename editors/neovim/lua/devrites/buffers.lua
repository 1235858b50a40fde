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
local function path_of(bufnr)
  return root.real(vim.api.nvim_buf_get_name(bufnr))
end

---The buffers of the files that a command rewrites.
---@param workspace string
---@return integer[]
local function rewritten_in(workspace)
  return vim.tbl_filter(function(bufnr)
    local path = path_of(bufnr)
    return vim.fs.dirname(path) == workspace and vim.list_contains(REWRITTEN, vim.fs.basename(path))
  end, loaded())
end

---@param bufnr integer
---@param uri string
---@return boolean
local function is_of(bufnr, uri)
  return path_of(bufnr) == root.real(vim.uri_to_fname(uri))
end

---@param bufnr integer
---@param bytes string
---@return boolean
local function has_text_of(bufnr, bytes)
  return files.normalize(bytes) == files.normalize(files.text_of(bufnr))
end

---Has Neovim look whether the file's time has changed. Unlike `:edit`, this leaves the language client attached.
---@param bufnr integer
---@param choice 'edit'|'' Whether to reload the buffer then. Unlike "reload", "edit" detects the BOM and line endings anew.
local function check_time(bufnr, choice)
  local options = vim.bo[bufnr]
  local autoread = options.autoread
  local hook = vim.api.nvim_create_autocmd('FileChangedShell', {
    buffer = bufnr,
    callback = function()
      vim.v.fcs_choice = choice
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
local function reload(bufnr)
  local path, options = path_of(bufnr), vim.bo[bufnr]
  if vim.fn.filereadable(path) == 0 then
    return
  end
  check_time(bufnr, 'edit')
  -- `:checktime` misses a write in the same tick of the file clock as the last, such as an answer right after a save.
  -- The next `:write` would then erase that answer with no warning. So the text itself is compared too.
  local bytes = files.read(path)
  local is_comparable = options.modified or options.fileencoding == '' or options.fileencoding == 'utf-8'
  if not bytes or not is_comparable then
    return
  end
  if not has_text_of(bufnr, bytes) then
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
      reload(bufnr)
    end
  end
end

---Lets the server see the workspace's unsaved edits. One that was started again has not been told of the open buffers.
---@param server vim.lsp.Client
---@param workspace string
function M.show_to(server, workspace)
  M.reload_clean()
  for _, bufnr in ipairs(rewritten_in(workspace)) do
    if not server.attached_buffers[bufnr] and not server:is_stopped() then
      vim.lsp.buf_attach_client(bufnr, server.id)
    end
  end
end

---Reloads the buffers whose edits the server has written or was told to discard, unless the user has typed on since.
---@param workspace string
---@param listed devrites.Reload[]
function M.reload_after_command(workspace, listed)
  for _, bufnr in ipairs(rewritten_in(workspace)) do
    -- A file that got the buffer's edits and nothing else is not listed, but its buffer still counts as modified.
    local bytes = files.read(path_of(bufnr))
    local is_spent = bytes ~= nil and has_text_of(bufnr, bytes)
    for _, item in ipairs(listed) do
      is_spent = is_spent or (is_of(bufnr, item.uri) and item.version == vim.lsp.util.buf_versions[bufnr])
    end
    if is_spent and vim.bo[bufnr].modified then
      reload(bufnr)
    end
  end
  M.reload_clean()
end

---Shows the buffer of `uri` beside its file's text, in a new tab page. The cursor is in the buffer.
---@param uri string
function M.compare(uri)
  local bufnr = vim.iter(loaded()):find(function(candidate)
    return is_of(candidate, uri)
  end)
  if not bufnr then
    return
  end
  -- Neovim would otherwise stop the user with an offer to load the file over these edits. `:write` still warns.
  check_time(bufnr, '')
  local on_disk = vim.api.nvim_create_buf(false, true)
  files.put(on_disk, files.read(path_of(bufnr)) or '')
  vim.api.nvim_buf_set_name(on_disk, ('devrites://%d/%s on disk'):format(on_disk, vim.fs.basename(path_of(bufnr))))
  vim.bo[on_disk].bufhidden = 'wipe'
  vim.bo[on_disk].syntax = 'markdown'
  vim.bo[on_disk].modifiable = false
  vim.cmd(('tab sbuffer %d | diffthis'):format(on_disk))
  vim.cmd(('rightbelow vertical sbuffer %d | diffthis'):format(bufnr))
end

return M
