#pragma once

#include "app/cli/common/options.h"

// Each command has a file of its own. They throw InputError or RunError.
namespace rotorlab {

void windowCommand(const Options& given);
void listCommand(const Options& options);
void devicesCommand(const Options& options);
void paramsCommand(const Options& options);
void inspectCommand(const Options& options);
void runCommand(const Options& options);
void imageCommand(const Options& options);
void movieCommand(const Options& options);
void pageCommand(const Options& options);
void chartCommand(const Options& options);
void lessonCommand(const Options& options);
void packCommand(const Options& options);
void restitutionCommand(const Options& options);
void sweepCommand(const Options& options);
void cellCommand(const Options& options);
void mmtCommand(const Options& options);
void compareCommand(const Options& options);
void benchCommand(const Options& options);

}  // namespace rotorlab
