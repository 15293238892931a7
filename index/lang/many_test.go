package lang_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Past a few of something the resolver looks it up in an index, and it follows a chain to any depth. These are marker
// programs in which what stands between « and » is repeated, with its number for $i and the one before for $p.
var manyOf = map[string]struct {
	count   int
	program string
}{
	"subclasses": {250, `
-- c0.py --
class C0:
    def __init__(self): pass # @def(init)
    def run(self): pass # @def(run)
    def base(self): pass # @def(base)
«-- c$i.py --
from c$p import C$p
class C$i(C$p):
    def run(self): # @implements(run)
        self.base() # @use(base)
»-- a.py --
from c250 import C250
C250() # @use(init)
`},
	"subclasses with overloads": {80, `
-- C0.java --
class C0<T> {
  void run(int a) {} // @def(run)
  void run(String a) {} // @def(overload)
  void base() {} // @def(base)
  T get() { return null; }
}
class Item {
  void open() {} // @def(open)
}
«-- C$i.java --
class C$i<T> extends C$p<T> {
  void run(int a) { // @implements(run)
    run("far"); // @use(overload)
    base(); // @use(base)
  }
}
»-- Main.java --
class Main {
  void near(C60<Item> c) { c.get().open(); } // @use(open)
  void far(C80<Item> c) { c.get().open(); } // @guess(open)
}
`},
	"a visitor in Java": {20, `
-- V.java --
interface V {
«  void visit(N$i n); // @def(v$i)
»  void visit(Object n); // @def(any)
}
class P implements V {
«  public void visit(N$i n) {} // @def(p$i) @implements(v$i)
»  public void visit(Object n) {} // @def(other) @implements(any)
  void text() { visit("a"); } // @use(other)
}
«class N$i {
  void accept(V v) { v.visit(this); } // @use(v$i) @dispatch(p$i)
  void print(P p) { p.visit(this); } // @use(p$i)
}
»`},
	"a visitor in C#": {20, `
-- V.cs --
class V {
«  public void Visit(N$i n) {} // @def(v$i)
»}
«class N$i {
  void Accept(V v) { v.Visit(this); } // @use(v$i)
  void Again(V v) { var me = this; v.Visit(me); } // @use(v$i)
}
»`},
	"overloads with prototypes": {20, `
-- show.hpp --
«struct N$i {};
void show(N$i n); // @use(show$i)
»-- show.cpp --
#include "show.hpp"
«void show(N$i n) {} // @def(show$i)
void use$i(N$i n) { show(n); } // @use(show$i)
»`},
	"parts of one class": {40, `
-- Base.cs --
public class Base {
  public void Inherited() {} // @def(inherited)
}
public partial class P : Base {}
«-- P$i.cs --
public partial class P {
  void F$i() { Inherited(); } // @use(inherited)
}
»`},
	"tables with one method": {40, `
«-- t$i.lua --
local T$i = {}
function T$i:area() end -- @def(area$i)
T$i:area() -- @use(area$i)
»`},
	"re-exports": {250, `
-- m0.ts --
export function core() {} // @def(core)
export function star() {} // @def(star)
«-- m$i.ts --
export { core } from "./m$p"; // @use(core)
export * from "./m$p";
»-- a.ts --
import { core, star } from "./m250"; // @use(core, star)
`},
	"diamonds on a library's type": {40, `
-- a.py --
from library import Base
class A0(Base):
    def run(self): pass # @def(run)
«class L$i(A$p): pass
class R$i(A$p): pass
class A$i(L$i, R$i): pass
A$i().run() # @use(run)
»`},
	"implementers": {40, `
-- Shape.java --
interface Shape {
  int area(); // @def(area)
}
-- Plain.java --
class Plain {
  public int area() { return 0; } // @def(plain) @implements(area)
}
class Heir extends Plain implements Shape {}
«-- S$i.java --
class S$i implements Shape {
  public int area() { return $i; } // @def(s$i) @implements(area)
  int own() { return area(); } // @use(s$i)
}
»-- Main.java --
class Main {
  int any(Shape s) { return s.area(); } // @use(area) @dispatch(plain«, s$i»)
}
`},
	"interfaces that are implemented by shape": {40, `
-- go.mod --
module m
«-- f$i.go --
package m
type I$i interface {
	Run() // @def(i$i)
	Only$i()
}
type Own$i struct{}
func (Own$i) Run() {} // @def(own$i) @implements(i$i)
func (Own$i) Only$i() {}
type Base$i struct{}
func (Base$i) Run() {} // @def(base$i) @implements(i$i)
type Part$i struct{}
func (Part$i) Only$i() {}
type Whole$i struct { Base$i; Part$i }
func Use$i(i I$i) { i.Run() } // @use(i$i) @dispatch(own$i, base$i, file)
»-- z.go --
package m
import "os"
type File struct{ *os.File }
func (File) Run() {} // @def(file)« @implements(i$i)»
`},
	"a barrel": {40, `
-- index.ts --
«export * from "./m$i";
»export * from "./inner";
-- inner.ts --
export * from "./index";
export * from "./last";
-- last.ts --
export function last() {} // @def(last)
«-- m$i.ts --
export function f$i() {} // @def(f$i)
-- u$i.ts --
import { last, f$i as run } from "./index"; // @use(last, f$i)
run(); // @use(f$i)
»`},
	"headers in a cycle, and static namesakes": {40, `
-- h0.h --
#include "h40.h"
static int shared(void) { return 0; } // @def(shared)
«-- h$i.h --
#include "h$p.h"
-- u$i.c --
#include "h$i.h"
static int own(void) { return shared(); } // @def(own$i) @use(shared)
int use$i(void) { return own(); } // @use(own$i)
»`},
}

func TestManyOfSomething(t *testing.T) {
	repeated := regexp.MustCompile(`«[^»]*»`)
	for name, shape := range manyOf {
		t.Run(name, func(t *testing.T) {
			program := repeated.ReplaceAllStringFunc(shape.program, func(part string) string {
				var all strings.Builder
				for i := range shape.count {
					all.WriteString(strings.NewReplacer("«", "", "»", "", "$i", strconv.Itoa(i+1), "$p", strconv.Itoa(i)).Replace(part))
				}
				return all.String()
			})
			checkMarkers(t, newMemory(t, txtar.Parse([]byte(program)).Files))
		})
	}
}
