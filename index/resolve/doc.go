// Package resolve binds references to definitions, as a compiler would, from the
// facts of source files alone.
//
// Nothing is bound ahead of time. A query takes the references that are spelled like
// its subject and evaluates each against the current facts, so an updated index
// cannot answer differently from a fresh one.
//
// One binder serves every language. A language describes itself with [Rules], and
// finds its way between files through [Modules]. Read the files in this order, which
// follows `mailer.send(note)` from the name to the answer:
//
//	resolver.go                the questions that can be asked
//	rules.go, modules.go       what a language supplies
//	value.go, found.go         what an expression stands for, and what a lookup finds
//	foreign.go, why.go         when a library's value may be ours, and the reasons for a guess
//	binder.go, memo.go         the state of one goroutine, and how it remembers
//
//	names.go, imports.go       1. `mailer` is looked up from its scope outward,
//	wildcards.go, blocks.go       also through wildcard imports, and on the receivers of blocks;
//	eval.go, operators.go      2. it is evaluated to a value of some type,
//	generics.go                   with that type's arguments;
//	members.go, ancestry.go    3. `send` is found in the type or its supertypes,
//	extensions.go, traits.go      or where it is added from outside,
//	missing.go                    or else is a library's, or unknown;
//	calls.go, constructors.go  4. the call is given a signature and a result:
//	arguments.go, overloads.go    arguments meet parameters, and an overload is chosen
//	conversions.go, numbers.go    by how well their types suit;
//	bind.go, guesses.go        5. the reference is bound, or its namesakes are guesses;
//	dispatch.go, subtypes.go   6. overrides and implementations are reached from it;
//	sites.go, uses.go          7. every reference of that spelling is gathered.
//
// These keep a lookup short where there are thousands of something:
//
//	lineage.go, members_far.go supertypes, and their members
//	namesakes.go               definitions of one name
//	overrides.go, routes.go    overrides, and the calls that they share
//	structural.go              interfaces that are implemented by shape
//
// What only some languages need stands apart:
//
//	namespaces.go, qualified.go   the Modules of those that go by qualified names,
//	includes.go                   and the files that one takes in as text
//	keywords.go, shapes.go        keywords that fill fields, and classes that are passed as factories
//	bags.go                       types that are no more than their members
//	ties.go                       where such types meet, so that a rename must change both
//	declarations.go               a thing that is declared more than once
//	installed.go                  what changes when the source of installed libraries is read too,
//	installed_bind.go             and how a reference or a path is bound there
//	interop.go, accessors.go      how the languages of one platform see each other
//
// Package repo answers questions about paths and manifests. Package library models the
// standard libraries. A model is read like a file, but has a negative id and no path.
// Package installed finds the libraries' files, and package external says what a user's name means in them.
package resolve
