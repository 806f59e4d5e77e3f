r"""From a stream of symbols to an operator tree.

docs/trees.md has the main rules. These are the finer ones.

Scope
- An argument without brackets ends at a space, a function, a differential or an exponential. For a
  sine or a logarithm it also ends at a call or a vector, and after θ or φ, as in
  `\cos\theta\, e^{i\phi}`. `\cos\omega\, t` goes on, as it has no variable yet.
- A sum ends before an independent one, as in `\sum_i a_i / \sum_i b_i`.
- The first differential closes the innermost integral. A quotient of δs is
  `O!functional-derivative`.
- `\wedge` and `\vee` are as tight as `·` and `+`, but looser than relations when they join
  statements. Among sums or differentials, `\wedge` is `O!wedge`.
- A bar is `O!given` in `P(A \mid B)`, `P_{Y \mid X}` and `y \mid x \sim P`. It is `O!divides` under
  a sum, after a set's colon, and elsewhere outside brackets.
- `\bmod n` and `(\text{mod } n)` after a congruence are read as `\pmod n` is.
- `\quad` and `\\` are also a comma before a remark such as `(1)`.

Calls and brackets
- `(f+g)(x)` and `\mathbb{E}X` are calls, and so is `a(n-1)` in `a(n) = a(n-1) + 1`. `P(1+r)^n`,
  `\sigma^2(1-\rho^2)` and `i[H, \rho]` are products.
- Square brackets stay, so `\mathbb{Q}[x]` is `O!apply(V!ℚ, M![](V!x))`. They are dropped after an
  expectation or a named function, and where they only alternate with round ones, as in `f[g(x)]`.
- The brackets of `X_{(1)}` and `T_{[ab]}` stay.

Names, indices and numbers
- Four or more letters that can be pronounced are a word, and `V_{eff}` is `V_{\rm eff}`.
- `T^{0\mu}` and `a_{n2}` have indices. So has `a_{2n}`, if the formula also has `a_{1n}`.
- `f(0+)` is `f(0^+)`, and `X_{t-}` is `X_{t^-}`.
- `\phi` and `\varphi` are one letter, unless the formula has both.
- `1\,000` is `N!1000`, `0.1\overline{6}` is `N!0.1(6)`, and `2.718(3)` is
  `O!uncertain(N!2.718, N!3)`.
- HTML entities, Unicode such as `√25` and `x²`, and siunitx's commands are read as what they print.
"""
