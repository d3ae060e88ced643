// SPDX-License-Identifier: MIT
#include "formula.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace chainpmu::detail::metrics {
namespace {

struct infix {
    char sign;
    int binding;
    operation what;
};

constexpr std::array<infix, 10> infixes{{{'|', 1, operation::logical_or},
                                         {'^', 2, operation::logical_xor},
                                         {'&', 3, operation::logical_and},
                                         {'<', 4, operation::less},
                                         {'>', 4, operation::greater},
                                         {'+', 5, operation::add},
                                         {'-', 5, operation::subtract},
                                         {'*', 6, operation::multiply},
                                         {'/', 6, operation::divide},
                                         {'%', 6, operation::remainder}}};

constexpr std::array<std::pair<std::string_view, operation>, 5> functions{
    {{"min", operation::min},
     {"max", operation::max},
     {"d_ratio", operation::ratio_or_zero},
     {"has_event", operation::has_event},
     {"strcmp_cpuid_str", operation::cpu_is_at_least}}};

bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool is_in_name(char letter)
{
    return is_digit(letter) || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') ||
           std::string_view("_.:@\\").find(letter) != std::string_view::npos;
}

class formula_parser {
public:
    explicit formula_parser(std::string_view text) : text_(text) {}

    formula parse()
    {
        conditional();
        if (skip_spaces(); place_ < text_.size()) {
            expected("an operator");
        }
        return std::move(steps_);
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const
    {
        throw formula_error("column " + std::to_string(place_ + 1) + ": " + cause);
    }

    [[noreturn]] void expected(const std::string& what) const
    {
        refuse("expected " + what + ", and found " +
               (place_ < text_.size() ? in_quotes(text_.substr(place_, 20)) : "the end"));
    }

    void skip_spaces()
    {
        place_ = std::min(text_.find_first_not_of(" \t\r\n", place_), text_.size());
    }

    bool take(char sign)
    {
        skip_spaces();
        const bool found = text_.substr(place_).starts_with(sign);
        place_ += found ? 1 : 0;
        return found;
    }

    void require(char sign)
    {
        if (!take(sign)) {
            expected(in_quotes({&sign, 1}));
        }
    }

    // Empty if there is none.
    std::string take_name()
    {
        std::string name;
        bool in_terms = false;
        for (skip_spaces(); place_ < text_.size() && (in_terms || is_in_name(text_[place_]));) {
            const char letter = text_[place_++];
            in_terms = in_terms != (letter == '@');
            if (letter == '\\' && place_ < text_.size()) {
                name += text_[place_++];
            } else {
                name += letter == '@' ? '/' : letter;
            }
        }
        if (in_terms) {
            expected("the closing '@'");
        }
        return name;
    }

    bool take_keyword(std::string_view keyword)
    {
        const std::size_t start = place_;
        const bool found = lower(take_name()) == keyword;
        place_ = found ? place_ : start;
        return found;
    }

    // "0x410fd493" starts like one, and is a name.
    bool take_number()
    {
        const std::string_view rest = text_.substr(place_);
        if (rest.empty() || (!is_digit(rest.front()) && rest.front() != '.')) {
            return false;
        }
        double number = 0;
        const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
        if (end != rest.end() && is_in_name(*end)) {
            return false;
        }
        if (error != std::errc{}) {
            refuse("the number is out of range");
        }
        place_ += static_cast<std::size_t>(end - rest.begin());
        steps_.push_back({operation::number, number});
        return true;
    }

    void nested(void (formula_parser::*part)())
    {
        if (++depth_ > deepest_formula) {
            refuse("a formula may be nested at most " + std::to_string(deepest_formula) +
                   " deep; make a metric of a part of it");
        }
        (this->*part)();
        --depth_;
    }

    void conditional()
    {
        binary(1);
        if (take_keyword("if")) {
            binary(1);
            if (!take_keyword("else")) {
                skip_spaces();
                expected("'else'");
            }
            nested(&formula_parser::conditional);
            steps_.push_back({operation::choose});
        }
    }

    void binary(int least_binding)
    {
        operand();
        for (;;) {
            const auto* const next = std::find_if(infixes.begin(), infixes.end(), [&](infix each) {
                return each.binding >= least_binding && take(each.sign);
            });
            if (next == infixes.end()) {
                return;
            }
            binary(next->binding + 1);
            steps_.push_back({next->what});
        }
    }

    void operand()
    {
        if (take('-')) {
            nested(&formula_parser::operand);
            steps_.push_back({operation::negate});
        } else if (take('(')) {
            nested(&formula_parser::conditional);
            require(')');
        } else if (take('#')) {
            if (!take_keyword("slots")) {
                expected("'slots', the only name that may follow '#'");
            }
            steps_.push_back({operation::slots});
        } else if (!take_number()) {
            name_or_call();
        }
    }

    void name_or_call()
    {
        const std::size_t start = place_;
        const std::string name = take_name();
        if (name.empty()) {
            expected("a number, a name or '('");
        }
        if (!take('(')) {
            steps_.push_back({operation::name, 0, name});
            return;
        }

        const auto* const called = std::find_if(functions.begin(), functions.end(), [&](auto each) {
            return each.first == lower(name);
        });
        if (called == functions.end()) {
            place_ = start;
            expected("min, max, d_ratio, has_event or strcmp_cpuid_str before '('");
        }
        step call{called->second};
        if (operand_count(call.what) > 0) {
            nested(&formula_parser::conditional);
            require(',');
            nested(&formula_parser::conditional);
        } else if (call.name = take_name(); call.name.empty()) {
            expected("a name");
        }
        require(')');
        steps_.push_back(std::move(call));
    }

    std::string_view text_;
    std::size_t place_ = 0;
    std::size_t depth_ = 0;
    formula steps_;
};

double truth(bool value)
{
    return value ? 1 : 0;
}

double compute_pair(operation what, double left, double right)
{
    switch (what) {
    case operation::add:
        return left + right;
    case operation::subtract:
        return left - right;
    case operation::multiply:
        return left * right;
    case operation::divide:
        return right == 0 ? std::nan("") : left / right;
    case operation::ratio_or_zero:
        return right == 0 ? 0 : left / right;
    case operation::remainder:
        return std::fmod(std::trunc(left), std::trunc(right));
    case operation::less:
        return truth(left < right);
    case operation::greater:
        return truth(left > right);
    case operation::logical_and:
        return truth(left != 0 && right != 0);
    case operation::logical_xor:
        return truth((left != 0) != (right != 0));
    case operation::logical_or:
        return truth(left != 0 || right != 0);
    case operation::min:
        return std::min(left, right);
    default:
        return std::max(left, right);
    }
}

} // namespace

formula parse_formula(std::string_view text)
{
    if (text.size() > longest_formula) {
        throw formula_error("a formula may have at most " + std::to_string(longest_formula) +
                            " bytes; make a metric of a part of it");
    }
    return formula_parser(text).parse();
}

std::size_t operand_count(operation what)
{
    if (what < operation::negate) {
        return 0;
    }
    return what == operation::negate ? 1 : what == operation::choose ? 3 : 2;
}

double compute(operation what, std::span<const double> operands)
{
    if (what == operation::negate) {
        return -operands[0];
    }
    if (what == operation::choose && !std::isnan(operands[1])) {
        return operands[1] != 0 ? operands[0] : operands[2];
    }
    return std::isnan(operands[0]) || std::isnan(operands[1])
               ? std::nan("")
               : compute_pair(what, operands[0], operands[1]);
}

} // namespace chainpmu::detail::metrics
