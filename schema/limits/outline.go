package limits

// OutlineParts is the most headings, keys or schema objects that a file may have and still get an outline.
const OutlineParts = 5000
