// Applies ops: at once to eager values, and otherwise by adding to the graph. Not for use by two threads at once.
#pragma once

#include <unordered_set>

#include "tensorflow_lite/graph/runner.h"

namespace tailor::graph {

// Appends bytes that are equal for symbols of one type, shape and quantization.
void AppendKey(const Symbol& symbol, std::string& key);

// One application of an op, eager or not.
struct Record {
  OperatorRef op;
  Refs inputs, outputs;
  std::string source;
};

Record RecordOf(const std::shared_ptr<const Operation>& operation);

// While it is among a context's tapes, records every op that depends on a watched tensor.
class Tape {
 public:
  void Watch(const Ref& symbol);
  bool Tracks(const Symbol* symbol) const { return tracked_.contains(symbol); }
  const std::vector<Record>& records() const { return records_; }

 private:
  friend class Context;

  std::unordered_set<const Symbol*> tracked_;
  Refs watched_;
  std::vector<Record> records_;
};

// What a caller knows of a new operation already.
struct Pattern {
  const std::vector<Symbol>* outputs = nullptr;  // to take the names from
  bool has_shapes = false;                       // and the shapes too
  Operations after;
  std::shared_ptr<const Operation>* made = nullptr;  // gets the operation, which may have no output to find it by
};

class Context {
 public:
  Settings settings;
  std::function<std::string()> locate;  // the user's line that is running
  std::vector<std::shared_ptr<Tape>> tapes;
  // Ops join the graph even if all their inputs are eager, as they must while a function is traced.
  bool staging = false;

  Status Apply(const OperatorRef& op, const Refs& inputs, Refs& outputs, const Pattern& pattern = {});

  bool RunsEagerly(const Refs& inputs) const;
  bool IsTracked(const Symbol* symbol) const;
  // Puts an application on the tapes that track one of its inputs. Apply does this.
  void Remember(const OperatorRef& op, const Refs& inputs, const Refs& outputs);

  // Each call gives a greater number, and one greater than `after`. Sorting by these is a running order, even for
  // operations from several contexts.
  uint64_t NextSerial(uint64_t after = 0) { return clock_ = (after > clock_ ? after : clock_) + 1; }
  // An eager value as a constant of the graph, which can be differentiated by, cut at and replaced.
  std::shared_ptr<Symbol> Stage(const Symbol& value);

  std::string Source() const { return source_ ? *source_ : locate ? locate() : ""; }
  void ForgetPlans();
  size_t cached_plans() const { return plans_.size(); }

  // Sets the source of the ops that are applied in its scope, and may turn staging on.
  class Scope {
   public:
    Scope(Context& context, std::string source, bool staging = false);
    ~Scope();

   private:
    Context& context_;
    const std::string source_;
    const std::string* const outer_source_;
    const bool outer_staging_;
  };

 private:
  struct CachedPlan {
    FunctionRef function;  // keeps alive whatever the key names by address
    std::shared_ptr<Runner> runner;
    uint64_t last_use;
    size_t bytes;
  };

  Status Execute(const OperatorRef& op, const Refs& inputs, Refs& outputs);
  Status Build(const OperatorRef& op, const Refs& inputs, Refs& outputs, const Pattern& pattern);
  void MakeKey(const Operator& op, const Refs& inputs);
  void ForgetOldPlans();

  const std::string* source_ = nullptr;
  uint64_t clock_ = 0, uses_ = 0;
  std::unordered_map<std::string, CachedPlan> plans_;
  size_t plan_bytes_ = 0;
  std::string key_;
};

}  // namespace tailor::graph
