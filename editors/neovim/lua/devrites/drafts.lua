-- What the user has written for a question and is not recorded yet. Each draft is a file, which outlives Neovim, and a
-- question may have several: a new text never replaces another.

local files = require('devrites.files')

local M = {}

---Whose drafts are meant.
---@class devrites.Shelf
---@field id string
---@field key string It differs for another question with the same place and id.
---@field place_key string Users still have drafts that are filed by this alone.

---@class devrites.Draft
---@field path string
---@field text string
---@field typed? string The answer in `questions.md` from which the text began.

---By the draft's path. A later Neovim does not know it, and the server then keeps that answer as `draft:`.
---@type table<string, string?>
local typed_by_path = {}

---@return string
local function folder()
  return vim.fs.joinpath(vim.fn.stdpath('state') --[[@as string]], 'devrites')
end

---@param id string
---@param key string
---@return string
local function stem_of(id, key)
  return ('%s-%s'):format(id:gsub('[^%w-]', '_'):sub(1, 40), vim.fn.sha256(key):sub(1, 12))
end

---The name for one more draft. Names sort by age.
---@param shelf devrites.Shelf
---@return string
function M.new_path(shelf)
  -- If this fails, so does the write, which says why.
  pcall(vim.fn.mkdir, folder(), 'p')
  local seconds, microseconds = vim.uv.gettimeofday()
  return vim.fs.joinpath(folder(), ('%s-%d%06d.md'):format(stem_of(shelf.id, shelf.key), seconds, microseconds))
end

---Every draft, the latest first. Blank ones too.
---@param shelf devrites.Shelf
---@return devrites.Draft[]
local function read_all(shelf)
  local names, stem = {}, stem_of(shelf.id, shelf.key)
  for name in vim.fs.dir(folder()) do
    if vim.startswith(name, stem) and vim.endswith(name, '.md') then
      table.insert(names, name)
    end
  end
  table.sort(names, function(a, b)
    return a > b
  end)
  table.insert(names, stem_of(shelf.id, shelf.place_key) .. '.md')
  local found = {}
  for _, name in ipairs(names) do
    local path = vim.fs.joinpath(folder(), name)
    local bytes = files.read(path)
    if bytes then
      local text = files.normalize(bytes):sub(1, -2)
      table.insert(found, { path = path, text = text, typed = typed_by_path[path] })
    end
  end
  return found
end

---Whether `text` has the whole of `draft`, as when the user saved half-way and typed on.
---@param text string
---@param draft devrites.Draft
---@return boolean
local function continues(text, draft)
  return vim.startswith(vim.trim(text), vim.trim(draft.text))
end

---The drafts to offer, the latest first.
---@param shelf devrites.Shelf
---@return devrites.Draft[]
function M.list(shelf)
  local offered = {}
  for _, draft in ipairs(read_all(shelf)) do
    local is_worth_offering = vim.trim(draft.text) ~= ''
    for _, later in ipairs(offered) do
      is_worth_offering = is_worth_offering and not continues(later.text, draft)
    end
    if is_worth_offering then
      table.insert(offered, draft)
    end
  end
  return offered
end

---@param shelf devrites.Shelf
---@param text string
---@param typed? string
---@return string? path Nil if the text is blank, or cannot be written.
function M.keep(shelf, text, typed)
  if vim.trim(text) == '' then
    return nil
  end
  local path = M.new_path(shelf)
  local is_written, result = pcall(vim.fn.writefile, vim.split(text, '\n', { plain = true }), path)
  if not is_written or result ~= 0 then
    return nil
  end
  typed_by_path[path] = typed
  return path
end

---Removes the drafts of which nothing is missing from the text that has been recorded.
---@param shelf devrites.Shelf
---@param recorded string
function M.discard(shelf, recorded)
  for _, draft in ipairs(read_all(shelf)) do
    if continues(recorded, draft) then
      os.remove(draft.path)
    end
  end
end

return M
