#pragma once

namespace locklab::ui {

class MainWindow;

/// The menus, which are also where every key is bound and can be looked up.
void addMenus(MainWindow& window);

}  // namespace locklab::ui
