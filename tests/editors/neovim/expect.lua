local M = { PATIENCE_MS = 60000 }

function M.equal(actual, expected)
  assert(
    vim.deep_equal(actual, expected),
    ('expected %s\nbut got %s'):format(vim.inspect(expected), vim.inspect(actual))
  )
end

function M.contains(text, part)
  assert(text:find(part, 1, true), ('expected %q in\n%s'):format(part, text))
end

-- Waits until `probe` gives a value, and returns that.
function M.eventually(what, probe)
  local value
  vim.wait(M.PATIENCE_MS, function()
    value = probe()
    return value and true or false
  end, 10)
  return assert(value, 'timed out: ' .. what)
end

return M
