package lang

import (
	"bytes"
	"path"
	"strings"
)

// longestShebang is what Linux reads of a script's first line.
const longestShebang = 256

// byInterpreter is the language of the program that a `#!` line names, or nil.
func byInterpreter(text []byte) *Language {
	line, ok := bytes.CutPrefix(text[:min(len(text), longestShebang)], []byte("#!"))
	if !ok {
		return nil
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		switch program := path.Base(word); strings.TrimRight(program, "0123456789.") {
		case "sh", "bash", "dash", "ash", "ksh", "bats":
			return &langBash
		case "python", "pypy":
			return &langPython
		case "ruby", "jruby":
			return &langRuby
		case "node", "nodejs":
			return &langJavaScript
		case "lua", "luajit":
			return &langLua
		case "php":
			return &langPHP
		case "elixir":
			return &langElixir
		default:
			// env takes options and variables before the program.
			if program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
				return nil
			}
		}
	}
	return nil
}

// byName knows the files that a tool reads as code under a fixed name.
func byName(base string) *Language {
	switch base {
	case "Rakefile", "Gemfile", "Guardfile", "Capfile", "Vagrantfile", "Podfile", "Brewfile", "Fastfile", "Dangerfile", "Thorfile":
		return &langRuby
	case "SConstruct", "SConscript":
		return &langPython
	case ".bashrc", ".bash_profile", ".profile":
		return &langBash
	}
	return nil
}
