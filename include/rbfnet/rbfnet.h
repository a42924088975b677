// Radial basis function networks: the whole public interface.
#pragma once

#include "rbfnet/centers/clustering.h"
#include "rbfnet/core/error.h"
#include "rbfnet/fuzzy/explain.h"
#include "rbfnet/fuzzy/rules.h"
#include "rbfnet/io/export.h"
#include "rbfnet/io/interpolant_file.h"
#include "rbfnet/io/json.h"
#include "rbfnet/io/model_file.h"
#include "rbfnet/model/score.h"
#include "rbfnet/network/gradient.h"
#include "rbfnet/solvers/output_weights.h"
#include "rbfnet/table/csv.h"
#include "rbfnet/training/fit.h"
#include "rbfnet/training/placement.h"
#include "rbfnet/training/simplify.h"
#include "rbfnet/widths/widths.h"
