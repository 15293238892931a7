package facts

import "bytes"

// Origin is where a byte of decoded text stands in its file. An escape such as \n takes several bytes there.
type Origin struct{ From, To int32 }

// SetText replaces the text that offsets count in. It must come before anything is recorded.
func (b *Builder) SetText(text []byte) { b.text = text }

// Relocate moves all that was recorded of a decoded text to the file that holds it. origins has an entry for each
// byte of that text, and one for its end. Documentation is dropped, since it cannot be cut from the file as it is.
func (b *Builder) Relocate(file []byte, origins []Origin) {
	start := func(at int32) int32 { return origins[at].From }
	end := func(from, to int32) int32 {
		if to <= from {
			return start(from)
		}
		return origins[to-1].To
	}
	for i := range b.Defs {
		d := &b.Defs[i]
		// What lies between the signature and the body is the file's own syntax, and so no part of the signature.
		signatureEnd := int32(len(bytes.TrimRight(b.text[:d.BodyStart], " \t\r\n")))
		d.End, d.BodyStart, d.BodyEnd = end(d.Decl, d.End), end(d.Decl, signatureEnd), end(d.Decl, d.BodyEnd)
		d.Start, d.Decl, d.NameAt = start(d.Start), start(d.Decl), start(d.NameAt)
		d.DocStart, d.DocEnd = 0, 0
	}
	for i := range b.refs {
		s := &b.refs[i]
		// A name that the file spells otherwise, as caf\u00e9, cannot be edited there. So it is only a word.
		if name := []byte(b.names.Names[s.name]); bytes.HasPrefix(b.text[s.at:], name) && !bytes.HasPrefix(file[start(s.at):], name) {
			*s = b.wordSite(CodeKey(b.names.Names[s.name]), s.at, InCode, "")
		}
		s.at, s.statement = start(s.at), span{start(s.statement.from), end(s.statement.from, s.statement.to)}
	}
	for i, gap := range b.gaps {
		b.gaps[i] = span{start(gap.from), end(gap.from, min(gap.to, int32(len(b.text))))}
	}
	b.text = file
}
