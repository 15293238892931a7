// Package step parses what follows `greppy web`: one step, or a chain of them
// joined by "::". A chain is checked whole before any of it runs.
package step

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"greppy/web/query"
)

// A Step is a verb with operands and flags that have been checked against it.
type Step struct {
	Verb    string
	Query   *query.Query      // the QUERY or TARGET, if the verb has one
	To      *query.Query      // the second TARGET
	Args    []string          // the other operands
	Flags   map[string]string // "" for a flag that takes no value
	URL     *query.Text       // --url
	Title   *query.Text       // --title
	Timeout time.Duration
}

// Has reports whether a flag was given.
func (s *Step) Has(flag string) bool {
	_, ok := s.Flags[flag]
	return ok
}

// Int returns a numeric flag, or fallback.
func (s *Step) Int(flag string, fallback int) int {
	if n, err := strconv.Atoi(s.Flags[flag]); err == nil {
		return n
	}
	return fallback
}

// Arg returns an operand, or "".
func (s *Step) Arg(i int) string {
	if i < len(s.Args) {
		return s.Args[i]
	}
	return ""
}

// Alone reports whether the step is about the runtime, and so cannot be part of a chain.
func (s *Step) Alone() bool {
	keepsLogin := s.Verb == "session" && (s.Arg(0) == "save" || s.Arg(0) == "load")
	return Lookup(s.Verb).alone && !keepsLogin
}

// A UsageError is a mistake in the shape of a step: an unknown verb or flag,
// or the wrong number of operands. Other errors are about an operand's content.
type UsageError struct{ error }

func usage(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

type chainNode struct {
	Steps []stepNode `parser:"@@ ( Then @@ )*"`
}

type stepNode struct {
	Parts []partNode `parser:"@@+"`
}

type partNode struct {
	Switch *string `parser:"  @Switch"`
	Option *string `parser:"| @Option"`
	Value  *string `parser:"  @Value?"`
	Word   *string `parser:"| @Word"`
}

// The shell has already split the words, so each argument is one token.
const (
	thenToken lexer.TokenType = iota + 1
	switchToken
	optionToken
	valueToken
	wordToken
)

type argLexer struct{ lexer.Definition }

func (argLexer) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Then": thenToken, "Switch": switchToken, "Option": optionToken, "Value": valueToken, "Word": wordToken,
	}
}

type tokenList []lexer.Token

func (l *tokenList) Next() (lexer.Token, error) {
	if len(*l) == 0 {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	token := (*l)[0]
	*l = (*l)[1:]
	return token, nil
}

var parser = sync.OnceValue(func() *participle.Parser[chainNode] {
	return participle.MustBuild[chainNode](participle.Lexer(argLexer{}))
})

// tokenize classifies the arguments. Only "--name" is a flag, so "-5" and
// "- item" are operands, and "--" makes operands of the rest of its step.
func tokenize(args []string, chain bool) *tokenList {
	var tokens tokenList
	add := func(kind lexer.TokenType, value string) {
		tokens = append(tokens, lexer.Token{Type: kind, Value: value})
	}
	literal := false
	for _, arg := range args {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		switch {
		case chain && arg == "::":
			add(thenToken, arg)
			literal = false
		case len(tokens) > 0 && tokens[len(tokens)-1].Type == optionToken:
			add(valueToken, arg)
		case literal || !strings.HasPrefix(arg, "--"):
			add(wordToken, arg)
		case arg == "--":
			literal = true
		case hasValue:
			add(optionToken, name)
			add(valueToken, value)
		case flagNamed(name).Value != "":
			add(optionToken, name)
		default:
			add(switchToken, name)
		}
	}
	return &tokens
}

// A Command is a whole command line.
type Command struct {
	Chain  bool // it began with `do`
	Steps  []*Step
	Shared []string // the flags that are not about one step, as --name or --name=value
}

// Peek returns the first verb of a command line, and whether it asks for help.
func Peek(args []string) (verb string, help bool) {
	for _, token := range *tokenize(args, false) {
		if token.Type == wordToken && verb == "" {
			verb = token.Value
		}
		help = help || token.Type == switchToken && token.Value == "help"
	}
	return verb, help
}

// Parse reads the arguments after `greppy web`.
func Parse(args []string) (*Command, error) {
	tokens := tokenize(args, false)
	verb := slices.IndexFunc(*tokens, func(t lexer.Token) bool { return t.Type == wordToken })
	if verb < 0 {
		return nil, usage("no verb; see `greppy web --help`")
	}
	cmd := &Command{Chain: (*tokens)[verb].Value == "do"}
	if cmd.Chain {
		*tokens = slices.Delete(*tokenize(args, true), verb, verb+1)
	}
	peeker, err := lexer.Upgrade(tokens)
	if err != nil {
		return nil, err
	}
	node, err := parser().ParseFromLexer(peeker)
	if err != nil {
		return nil, errors.New("a step is missing: write `greppy web do STEP :: STEP`")
	}
	for i, n := range node.Steps {
		s, err := cmd.build(n)
		if err != nil && cmd.Chain {
			// Within a chain every mistake is an invalid step, so the kind is dropped.
			return nil, fmt.Errorf("step %d: %s", i+1, err.Error())
		} else if err != nil {
			return nil, err
		}
		cmd.Steps = append(cmd.Steps, s)
	}
	return cmd, nil
}

func (cmd *Command) build(node stepNode) (*Step, error) {
	s := &Step{Flags: map[string]string{}}
	var words []string
	for _, part := range node.Parts {
		if part.Word != nil {
			words = append(words, *part.Word)
			continue
		}
		name, value, err := part.flag()
		switch {
		case err != nil:
			return nil, err
		case !flagNamed(name).Shared:
			s.Flags[name] = value
		case part.Value != nil:
			cmd.Shared = append(cmd.Shared, "--"+name+"="+value)
		default:
			cmd.Shared = append(cmd.Shared, "--"+name)
		}
	}
	if len(words) == 0 {
		return nil, usage("no verb; see `greppy web --help`")
	}
	verb := Lookup(words[0])
	if verb == nil {
		return nil, usage("%q is not a web verb; see `greppy web --help`", words[0])
	}
	s.Verb, s.Args, s.Timeout = verb.Name, words[1:], verb.Timeout
	if cmd.Chain && s.Alone() {
		return nil, usage("%s cannot be a step of a chain", verb.Name)
	}
	if !cmd.Chain && slices.Contains(words, "::") && len(words) > 3 {
		return nil, usage("a chain starts with do: greppy web do %s ... :: STEP", verb.Name)
	}
	return s, verb.check(s)
}

func (p partNode) flag() (name, value string, err error) {
	if p.Switch != nil {
		name = *p.Switch
	} else {
		name = *p.Option
	}
	switch flag := flagNamed(name); {
	case flag.Name == "":
		err = usage("unknown flag --%s; put -- before an operand that starts with two dashes", name)
	case flag.Value != "" && p.Value == nil:
		err = usage("--%s needs a value", name)
	case flag.Value == "" && p.Value != nil:
		err = usage("--%s takes no value", name)
	case p.Value != nil:
		value = *p.Value
	}
	return name, value, err
}
