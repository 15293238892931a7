package params

import (
	"slices"
	"strings"

	"greppy/filters/edit/rename"
	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// member is one of the declarations that change together. Its mark is its name.
type member struct {
	*mark
	sym facts.Sym
	// def is nil for a function that is no definition, such as a method of an object literal.
	def              *facts.Def
	docStart, docEnd *mark

	function *descriptor.Function
	// parsedIn counts the file's rounds when function was read.
	parsedIn int
}

// site is a use of some members. Its mark is the name that it spells.
type site struct {
	*mark
	use     resolve.Use
	members []*member
	// isBehind says that a change has left its arguments as they were, so that they no longer go by the parameters.
	isBehind bool
	// kept is the argument of a parameter that was removed in order to be added again.
	kept string
}

// supported lists the languages whose parameters can be changed.
func supported() string {
	var names []string
	for _, language := range lang.All {
		if language.Editing.Params != nil && language.Form == descriptor.Program && !slices.Contains(names, language.Name) {
			names = append(names, language.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

// collect finds the members and their sites.
func (c *changer) collect() error {
	home := c.open(c.Symbol.File)
	c.language, c.rules = lang.Named(c.src.Facts(home.id).Language), home.rules
	if c.failure != nil {
		return c.failure
	}
	if c.rules == nil {
		return refuse("that works in %s, and this is %s; use who-calls and replace-text", supported(), c.src.Language(home.id))
	}
	symbol, err := c.functionMeant()
	if err != nil {
		return err
	}
	if c.family, err = rename.FamilyOf(c.Source, c.Root, symbol); err != nil {
		return err
	}
	for _, sym := range c.family.Members {
		if err := c.join(sym); err != nil {
			return err
		}
	}
	// Of overloads, the one with the body has all the parameters.
	isImplementation := func(m *member) bool { return m.isOverloadOf(c.lead()) && m.signature().HasBody }
	if i := slices.IndexFunc(c.members, isImplementation); i > 0 && !c.lead().signature().HasBody {
		c.members[0], c.members[i] = c.members[i], c.members[0]
	}
	c.collectSites()
	return c.failure
}

func (c *changer) def(s facts.Sym) *facts.Def { return &c.src.Facts(s.File).Defs[s.Def] }

func (c *changer) lead() *member { return c.members[0] }

// functionMeant takes a class for its constructor.
func (c *changer) functionMeant() (facts.Sym, error) {
	if !c.def(c.Symbol).Kind.IsType() {
		return c.Symbol, nil
	}
	constructors := c.constructorsOf(c.Symbol)
	switch {
	case len(constructors) == 0:
		return c.Symbol, refuse("it is a type, and declares no constructor")
	case len(constructors) > 1 && c.language.Editing.Rename.OverloadsApart:
		return c.Symbol, refuse("it has %d constructors; name one by its line, as in %s:%d", len(constructors), c.src.Path(c.Symbol.File), c.def(constructors[0]).Line)
	}
	return constructors[0], nil
}

func (c *changer) constructorsOf(class facts.Sym) (constructors []facts.Sym) {
	for id, d := range c.src.Facts(class.File).Definitions() {
		if d.Kind == facts.Constructor && d.Parent == class.Def {
			constructors = append(constructors, facts.Sym{File: class.File, Def: id})
		}
	}
	return constructors
}

func (c *changer) join(sym facts.Sym) error {
	d, f := c.def(sym), c.open(sym.File)
	m := &member{mark: f.mark(int(d.NameAt)), sym: sym, def: d, docStart: f.mark(int(d.DocStart)), docEnd: f.mark(int(d.DocEnd))}
	subject := "it"
	if len(c.members) > 0 {
		subject = c.describe(m) + ", which must match it,"
	}
	switch {
	case f.rules != c.rules:
		return refuse("%s is in %s", subject, c.src.Language(sym.File))
	case d.Is(facts.Property) || d.Accessor != 0:
		return refuse("%s is a property, and is not called with arguments", subject)
	case m.signature() == nil && len(c.members) > 0 && !d.Kind.Callable():
		c.note(m.mark, Implicit, "must match, and has no parameters of its own")
		return nil
	case m.signature() == nil && d.Kind.Callable() && d.Kind != facts.Macro:
		return refuse("%s has no list of parameters that can be read; is there a syntax error in %s?", subject, f.path)
	case m.signature() == nil:
		return refuse("it is a %s, and has no list of parameters", d.Kind)
	}
	c.members = append(c.members, m)
	return nil
}

// signature is the member's declaration as it is now, or nil if that cannot be read.
func (m *member) signature() *descriptor.Function {
	if m.function == nil || m.parsedIn != len(m.moves) {
		m.function, m.parsedIn = m.callables().Function(m.at), len(m.moves)
	}
	return m.function
}

// isOverloadOf reports whether two members declare one function, and neither overrides the other.
func (m *member) isOverloadOf(other *member) bool {
	if m.def == nil || other.def == nil || m.file != other.file {
		return false
	}
	return m.def.Parent == other.def.Parent && m.def.Owner == other.def.Owner
}

// encloses reports whether a place lies in the member's declaration.
func (m *member) encloses(place *mark) bool {
	return m.file == place.file && m.at < place.at && place.at < m.signature().End
}

func (c *changer) describe(m *member) string {
	if m.def == nil {
		return "the function at " + m.String()
	}
	return c.src.Facts(m.id).Qualified(m.sym.Def) + " at " + m.String()
}

// collectSites takes the uses of each member from the account of its name. A place keeps the firmest that it has.
func (c *changer) collectSites() {
	type place struct {
		file *file
		at   int
	}
	accountant, byPlace := account.New(c.src, c.family.Resolver), map[place]*site{}
	for _, m := range c.members {
		byPlace[place{m.file, m.at}] = &site{} // a declaration, and no use
	}
	var given account.Given
	alike := accountant.SameShape(c.family.Members...)
	for _, m := range slices.Clone(c.members) {
		uses := accountant.UsesBeyond(m.sym, account.Everywhere, &given)
		if m.isOverloadOf(c.lead()) {
			uses = append(uses, alike...)
		}
		for _, use := range slices.Concat(uses, c.ownConstructions(m), c.shorthands(m)) {
			if use.Ref.Relation == facts.AsImport {
				continue
			}
			f := c.open(use.File)
			at := place{f, f.formerOffset(use.Ref)}
			switch s := byPlace[at]; {
			case s == nil && use.Certainty == resolve.Exact && f.rules == c.rules && f.callables().Function(at.at) != nil:
				byPlace[at] = &site{}
				c.members = append(c.members, &member{mark: f.mark(at.at)})
			case s == nil:
				byPlace[at] = &site{mark: f.mark(at.at), use: use, members: []*member{m}}
				c.sites = append(c.sites, byPlace[at])
			case s.mark == nil:
			case use.Certainty < s.use.Certainty:
				s.use, s.members = use, []*member{m}
			case use.Certainty == s.use.Certainty:
				s.members = append(s.members, m)
			}
		}
	}
}

// checkFree refuses to reshape parameters that something else prescribes.
func (c *changer) checkFree() error {
	for _, m := range c.members {
		if why := m.signature().Fixed; why != "" && m.signature().Variables == nil {
			return refuse("%s %s", c.describe(m), why)
		} else if why != "" && c.reshapes && !c.Force {
			return c.suspect("%s %s", c.describe(m), why)
		}
	}
	isRenamedForCallers := len(c.Rename) > 0 && c.rules.Keywords
	switch {
	case c.reshapes && c.family.Fixed && c.lead().def.Kind != facts.Constructor:
		return c.suspect("the language calls it, with arguments of its own choosing")
	case c.reshapes && c.isImplementedOutside():
		return c.suspect("it is called, and no type in the repository implements it, so a library's may")
	case c.family.NeededOutside != nil && (c.reshapes || isRenamedForCallers && !c.family.Fixed):
		return c.suspect("%s", strings.Replace(c.family.NeededOutside.Error(), "its name", "its parameters", 1))
	}
	return nil
}

// isImplementedOutside reports whether the members are all an interface's, which a library's type can have without saying so.
//
//	type Logger interface{ Print(v ...any) }   // *log.Logger is one
func (c *changer) isImplementedOutside() bool {
	mayImplement := func(m *member) bool { return m.def == nil || m.def.Kind != facts.Method || m.signature().HasBody }
	isExact := func(s *site) bool { return s.use.Certainty == resolve.Exact }
	isExported := c.lead().def.Is(facts.Exported)
	return c.language.Editing.Rename.Scopes.ImplicitInterfaces && isExported && !slices.ContainsFunc(c.members, mayImplement) && slices.ContainsFunc(c.sites, isExact)
}

// checkResult reads the members once more, and refuses what the changes have made of them.
func (c *changer) checkResult() error {
	for _, m := range c.members {
		if m.signature() == nil {
			return refuse("%s would no longer parse", c.describe(m))
		}
	}
	if err := c.checkFree(); err != nil || !c.reshapes {
		return err
	}
	c.noteUnnamed()
	return c.checkOverloads()
}
