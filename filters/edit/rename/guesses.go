package rename

import (
	"cmp"
	"slices"
	"strings"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// accounts lists every place that does or may mean one of the group.
func (r *renamer) accounts() []resolve.Use {
	if r.account != nil {
		return r.account
	}
	var given account.Given
	var addressable []facts.Sym
	for _, d := range r.group {
		// The keys of literals are many, and a string or a word that may mean one also may mean the type's own property.
		r.account = append(r.account, r.accountant.UsesBeyond(d.Sym, account.Reach(d.Addressable()), &given)...)
		if d.Addressable() {
			addressable = append(addressable, d.Sym)
		}
	}
	r.account = append(r.account, r.accountant.SameShape(addressable...)...)
	return r.account
}

// listGuesses takes from the account of the old name all that the plan leaves as it is.
func (r *renamer) listGuesses() {
	for _, use := range r.accounts() {
		if use, isLeft := r.leftBehind(use); isLeft {
			r.Guesses = append(r.Guesses, use)
		}
	}
	for _, d := range r.group {
		r.listTranslatedOverrides(d)
	}
	byLine := func(a, b resolve.Use) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ref.Line, b.Ref.Line))
	}
	weak := slices.DeleteFunc(slices.Clone(r.Guesses), func(u resolve.Use) bool { return !u.Weak })
	r.Guesses = append(slices.DeleteFunc(r.Guesses, func(u resolve.Use) bool { return u.Weak }), weak...)
	slices.SortStableFunc(r.Guesses, byLine)
	r.Guesses = slices.CompactFunc(r.Guesses, func(a, b resolve.Use) bool { return byLine(a, b) == 0 })
}

// leftBehind reports whether the user must check a use: it is a guess that keeps the old name, or another language
// spells it by a name that is made from the old one.
//
//	String getName()     // Java
//	println(cart.name)   // Kotlin
func (r *renamer) leftBehind(use resolve.Use) (resolve.Use, bool) {
	switch {
	case r.renamed[keyOf(use.File, use.Ref)]:
		return use, false
	case r.isSpliced(use):
		return use, false
	case use.Certainty == resolve.Guess:
		return use, use.Ref.Name == r.old || use.Why == resolve.Derived || use.Why == resolve.OtherLanguage
	}
	if r.holdsForBareName(r.rules.Mentions.IsAmbiguous, use.File, use.Ref) {
		use.Certainty, use.Why = resolve.Guess, resolve.UnknownReceiver
		return use, true
	}
	use.Certainty, use.Why = resolve.Guess, resolve.Derived
	return use, r.inOtherLanguage(use.File) && r.isTranslated(use)
}

// isSpliced reports whether the plan changes a word that is no exact use, as it does the second of `import load as load`.
func (r *renamer) isSpliced(use resolve.Use) bool {
	t := r.texts[use.File]
	return t != nil && use.Ref.Line > 0 && r.isInSplice(use.File, t.offset(use.Ref))
}

func (r *renamer) isInSplice(id facts.FileID, at int) bool {
	return r.spliced[offset{id, at}]
}

// listTranslatedOverrides adds what overrides a member in another language, under a name that is made from its own.
func (r *renamer) listTranslatedOverrides(d descriptor.Definition) {
	if r.language.Rules.Interop == nil || !descriptor.IsMember(d.Def) {
		return
	}
	for _, other := range r.defs(r.resolver.Relatives(d.Sym)) {
		if other.Name != r.old {
			ref := facts.Ref{Name: other.Name, Line: other.Line, Col: other.Col, In: other.Sym.Def, Relation: facts.Implements}
			r.Guesses = append(r.Guesses, resolve.Use{File: other.Sym.File, Ref: ref, Certainty: resolve.Guess, Why: resolve.Derived})
		}
	}
}

// isBare reports whether a reference has no receiver or qualifier.
func (r *renamer) isBare(id facts.FileID, ref facts.Ref) bool {
	f := r.src.Facts(id)
	n := f.Node(ref.Node)
	if !r.rules.CompleteFacts {
		// These facts may give the whole call, or nothing at all.
		for n.Op == facts.OpCall || n.Op == facts.OpApply {
			n = f.Node(n.A)
		}
		if n.Op == facts.OpUnknown {
			return true
		}
	}
	return n.Op == facts.OpName || n.Op == facts.OpFirst
}

// holdsForBareName asks a hook about a reference, if that is a bare name.
func (r *renamer) holdsForBareName(hook func(descriptor.Mention) bool, id facts.FileID, ref facts.Ref) bool {
	if hook == nil || !r.isBare(id, ref) {
		return false
	}
	t, err := r.text(id)
	return err == nil && t.hasWord(t.offset(ref), r.old) && hook(r.mentionAt(id, t.content, t.offset(ref)))
}

func (r *renamer) mentionAt(id facts.FileID, content string, at int) descriptor.Mention {
	end := at + len(r.old)
	return descriptor.Mention{
		Of: r.group[0], FileID: id, File: r.src.Facts(id), Before: content[:at], Word: content[at:end], After: content[end:],
		IsCalled: strings.HasPrefix(content[end:], "("),
	}
}
