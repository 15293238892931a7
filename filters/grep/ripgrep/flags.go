package ripgrep

import "greppy/filters/grep/scan"

func (c *Command) set(f *scan.Flag) (err error) {
	if setting := c.toggle(f.Name); setting != nil {
		*setting = true
		return nil
	}
	if setting, to := c.choose(f.Name); setting != nil {
		*setting = to
		return nil
	}
	switch f.Name {
	case "-e", "--regexp":
		c.patterns = append(c.patterns, value(f))
	case "-f", "--file":
		c.patternFiles = append(c.patternFiles, value(f))
	case "-i", "--ignore-case":
		c.syntax.IgnoreCase, c.syntax.SmartCase = true, false
	case "-S", "--smart-case":
		c.syntax.IgnoreCase, c.syntax.SmartCase = false, true
	case "-s", "--case-sensitive":
		c.syntax.IgnoreCase, c.syntax.SmartCase = false, false
	case "-w", "--word-regexp":
		c.syntax.Word, c.syntax.Line = true, false
	case "-x", "--line-regexp":
		c.syntax.Word, c.syntax.Line = false, true
	case "-c", "--count":
		c.counting = reportCount
	case "--count-matches":
		c.counting = reportMatchCount
	case "-l", "--files-with-matches":
		c.listing = reportMatching
	case "--files-without-match":
		c.listing = reportOthers
	case "-a", "--text":
		c.text, c.binary, c.dated = true, false, c.dated || c.unrestricted > 2
	case "--binary":
		c.text, c.binary = false, true
	case "-u", "--unrestricted":
		c.unrestricted++
		c.dated = c.dated || c.text
	case "-m", "--max-count":
		var n int
		n, err = number(f)
		c.limit = int64(n)
	case "-A", "--after-context":
		c.dated = c.dated || c.context > 0
		c.context = 0
		c.after, err = number(f)
	case "-B", "--before-context":
		c.dated = c.dated || c.context > 0
		c.context = 0
		c.before, err = number(f)
	case "-C", "--context":
		c.dated = c.dated || c.before+c.after > 0
		c.before, c.after = 0, 0
		c.context, err = number(f)
	case "--max-depth":
		c.depth, err = number(f)
	case "-r", "--replace":
		c.repeated = c.replacement != nil
		c.replacement = new(value(f))
	case "-g", "--glob":
		c.globs = append(c.globs, value(f))
	case "-t", "--type":
		c.types = append(c.types, typeChoice{value(f), true})
	case "-T", "--type-not":
		c.types = append(c.types, typeChoice{value(f), false})
	case "--sort", "--sortr":
		return c.setOrder(f)
	case "--color":
		return c.setColour(f)
	case "--no-config": // readConfig has seen to it
	case "--line-buffered": // output is always passed on before the next read that could wait
	default:
		return scan.Unsupported(f.Name)
	}
	return err
}

// toggle returns the setting that a flag with no more to it turns on.
func (c *Command) toggle(name string) *bool {
	switch name {
	case "-F", "--fixed-strings":
		return &c.syntax.Fixed
	case "-U", "--multiline":
		return &c.syntax.Multiline
	case "-v", "--invert-match":
		return &c.invert
	case "-o", "--only-matching":
		return &c.only
	case "-q", "--quiet":
		return &c.quiet
	case "--no-messages":
		return &c.silent
	case "-b", "--byte-offset":
		return &c.offsets
	case "-0", "--null":
		return &c.nul
	case "--vimgrep":
		return &c.vimgrep
	case "-.", "--hidden":
		return &c.hidden
	case "-L", "--follow":
		return &c.follow
	case "--files":
		return &c.listFiles
	case "--json":
		return &c.json
	case "--no-ignore":
		return &c.noIgnore
	case "--no-ignore-vcs":
		return &c.noIgnoreVCS
	}
	return nil
}

// choose returns the setting that one of a pair of opposite flags decides.
func (c *Command) choose(name string) (*choice, choice) {
	switch name {
	case "-n", "--line-number":
		return &c.numbers, on
	case "-N", "--no-line-number":
		return &c.numbers, off
	case "-H", "--with-filename":
		return &c.names, on
	case "-I", "--no-filename":
		return &c.names, off
	case "--heading":
		return &c.heading, on
	case "--no-heading":
		return &c.heading, off
	case "--column":
		return &c.column, on
	case "--no-column":
		return &c.column, off
	}
	return nil, unset
}

func (c *Command) setOrder(f *scan.Flag) error {
	switch c.sortBy, c.reverse = f.Value(), f.Name == "--sortr"; c.sortBy {
	case "none":
		c.sortBy = ""
	case "path", "modified", "accessed":
	default:
		return scan.Unsupported(f.Name + " " + c.sortBy)
	}
	return nil
}

func (c *Command) setColour(f *scan.Flag) error {
	switch when := f.Value(); when {
	case "always", "ansi":
		c.colour = on
	case "never":
		c.colour = off
	case "auto":
		c.colour = unset
	default:
		return scan.Unsupported(f.Name + " " + when)
	}
	return nil
}
